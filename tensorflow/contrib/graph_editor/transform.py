"""Copies operations, with some of their inputs replaced."""

import graphlib
from collections.abc import Mapping
from typing import Any

from tensorflow.contrib.graph_editor import select
from tensorflow.contrib.graph_editor.subgraph import SubGraphView, make_view
from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Graph, Operation, Tensor
from tensorflow.python.ops import array_ops
from tensorflow.python.util import nest

_LOOP_OPS = {"Enter", "Exit", "NextIteration"}


class TransformerInfo:
  """Which copy stands for which original."""

  def __init__(self, copies: dict[Operation, Operation]) -> None:
    self._transformed_ops = copies
    self._transformed_ts = {x: y for a, b in copies.items() for x, y in zip(a.outputs, b.outputs)}

  def transformed(self, original: Any, missing_fn: Any = None) -> Any:
    """Returns the copies of nested tensors and operations, or else `missing_fn(x)` or None."""
    return _look_up({**self._transformed_ops, **self._transformed_ts}, original, missing_fn)

  def original(self, transformed: Any, missing_fn: Any = None) -> Any:
    """The inverse of `transformed`."""
    pairs = *self._transformed_ops.items(), *self._transformed_ts.items()
    return _look_up({copy: source for source, copy in pairs}, transformed, missing_fn)


def _look_up(table: dict[Any, Any], keys: Any, missing_fn: Any) -> Any:
  return nest.map_structure(
    lambda x: table[x] if x in table else missing_fn and missing_fn(x), keys
  )


def copy_with_input_replacements(
  sgv: Any,
  replacement_ts: Mapping[Tensor, Tensor],
  dst_graph: Graph | None = None,
  dst_scope: str = "",
  src_scope: str = "",
  reuse_dst_scope: bool = False,
) -> tuple[SubGraphView, TransformerInfo]:
  """Copies operations, which must not include a loop. Returns the copies, and what they are of.

  Args:
    sgv: A view, or operations.
    replacement_ts: What the copies read in place of some tensors. Any other input from outside is
      shared, or in another graph becomes a placeholder.
    dst_graph: Where the copies go; by default, beside the originals.
    dst_scope: The copies' name scope.
    src_scope: A name scope that `dst_scope` takes the place of.
    reuse_dst_scope: Whether `dst_scope` is used as it is, instead of being made unique.
  """
  view = make_view(sgv)
  if looping := [op.name for op in view.ops if op.type.removeprefix("Ref") in _LOOP_OPS]:
    raise NotImplementedError(f"Cannot copy a while loop, which '{looping[0]}' is part of.")
  graph = dst_graph or view.graph or ops.get_default_graph()
  scope = dst_scope.removesuffix("/")
  if scope and not reuse_dst_scope:
    with graph.name_scope(None):
      scope = graph.unique_name(scope)
  inside = set(view.ops)
  needs = {
    op: [other for other in (*(x.op for x in op.inputs), *op.control_inputs) if other in inside]
    for op in view.ops
  }
  tensors = dict(replacement_ts)
  copies: dict[Operation, Operation] = {}
  with graph.as_default(), graph.name_scope(scope and scope + "/"):
    for op in graphlib.TopologicalSorter(needs).static_order():
      for x in op.inputs:
        if x not in tensors:
          tensors[x] = x if x.graph is graph else array_ops.placeholder(x.dtype.base_dtype, x.shape)
      inputs = [tensors[x] for x in op.inputs]
      awaited = [copies.get(other, other) for other in op.control_inputs]
      with graph.control_dependencies([other for other in awaited if other.graph is graph]):
        copies[op] = _copy(op, inputs, ops.strip_name_scope(op.name, src_scope))
      for x, y in zip(op.outputs, copies[op].outputs):
        tensors.setdefault(x, y)
  return SubGraphView([copies[op] for op in view.ops]), TransformerInfo(copies)


def _copy(op: Operation, inputs: list[Tensor], name: str) -> Operation:
  graph = ops.get_default_graph()
  attrs = dict(op.node_def.attr)
  if op.graph is not graph:
    attrs.pop("_class", None)
  if op.type in op.graph._functions:
    op.graph._functions[op.type].add_to_graph(graph)
  with graph.device(op.device):
    copy = graph.create_op(op.type, inputs, name=name, attrs=attrs)
  copy._gradient_function = op._gradient_function
  for x, y in zip(op.outputs, copy.outputs):
    if y.shape.is_compatible_with(x.shape):
      y.set_shape(x.shape)
  return copy


def graph_replace(
  target_ts: Any,
  replacement_ts: Mapping[Tensor, Tensor],
  dst_scope: str = "",
  src_scope: str = "",
  reuse_dst_scope: bool = False,
) -> Any:
  """Returns nested `target_ts` as they would be if computed from the replacements."""
  replacements = {
    ops.convert_to_tensor(x): ops.convert_to_tensor(y) for x, y in replacement_ts.items()
  }
  between = select.get_walks_intersection_ops(
    replacements, nest.flatten(target_ts), control_inputs=True, control_outputs=True
  )
  if not between:
    raise ValueError("Targets and replacements are not connected!")
  options = dst_scope, src_scope, reuse_dst_scope
  _, info = copy_with_input_replacements(between, replacements, None, *options)
  return info.transformed(target_ts, lambda unchanged: unchanged)
