"""Describes conds and loops as a MetaGraphDef stores them.

TensorFlow needs these records to differentiate a graph that it imports. Here they only give a
loop's options, since `control_flow_recovery` finds the rest.
"""

import collections
from collections.abc import Container, Iterable
from typing import Any

from tensorflow.core.protobuf import control_flow_pb2
from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import GraphKeys, Operation, Tensor
from tensorflow.python.ops import control_flow_context as contexts
from tensorflow.python.ops import control_flow_recovery
from tensorflow.python.ops.control_flow_context import Branch, Cond, Context, Loop


def to_protos(graph: ops.Graph, key: str, scope: str | None, excluded: Container[str]) -> list[Any]:
  """Returns the outermost branches or loops, as `key` says, with those in them nested."""
  control_flow_recovery.recover(graph)
  writer = _Writer(
    (op for op in graph.get_operations() if op.name.startswith(scope or "")), scope, excluded
  )
  kind = Loop if key == GraphKeys.WHILE_CONTEXT else Branch
  return [writer.write(context) for context in writer.inside(None) if isinstance(context, kind)]


def note_loop_options(graph: ops.Graph, key: str, stored: Iterable[bytes], scope: str) -> None:
  """Keeps what stored contexts, imported under `scope`, say of their loops."""
  loop_type = control_flow_pb2.WhileContextDef
  kind = loop_type if key == GraphKeys.WHILE_CONTEXT else control_flow_pb2.CondContextDef
  waiting = [kind.FromString(serialized) for serialized in stored]
  while waiting:
    context = waiting.pop()
    waiting += [getattr(inner, inner.WhichOneof("ctxt")) for inner in context.nested_contexts]
    if isinstance(context, loop_type):
      name = ops.prepend_name_scope(context.pivot_name, scope).partition(":")[0]
      if op := graph._nodes_by_name.get(name):  # It may have been pruned.
        graph._loop_options[op.outputs[0]] = context.back_prop, context.swap_memory


def _sides_that_read(switch: Operation) -> list[Tensor]:
  """Returns the outputs that a Switch is there for."""
  read = [tensor for tensor in switch.outputs if tensor.consumers()]
  is_imported = isinstance(switch._construct, control_flow_recovery.ImportedCond)
  if len(read) < 2 or is_imported or contexts.has_one_switch(read[0]):
    return read
  # The later side only reads it to make a gradient of zeros.
  return [min(read, key=lambda tensor: min(reader._id for reader in tensor.consumers()))]


class _Writer:
  """Sorts operations into contexts as TensorFlow does.

  There, an Exit belongs to its loop, and a Switch to the branch that reads it.
  """

  def __init__(
    self, operations: Iterable[Operation], scope: str | None, excluded: Container[str]
  ) -> None:
    self._scope = scope
    self._exported: set[Operation] = set()
    self._values: dict[Context, list[Tensor]] = collections.defaultdict(list)
    self._captures: dict[Context | None, dict[Tensor, Tensor]] = collections.defaultdict(dict)
    for op in operations:
      if op.name not in excluded and (op._construct or op._control_flow_context):
        self._exported.add(op)
        self._sort(op)
    self._inner: dict[Context | None, list[Context]] = collections.defaultdict(list)
    for context in self._values:
      self._inner[context.outer].append(context)

  def _sort(self, op: Operation) -> None:
    home = op._control_flow_context
    values = op.outputs
    if isinstance(op._construct, Loop):
      home = op._construct
      if contexts.is_captured(values[0]):
        self._captures[home][op.inputs[0]] = values[0]
    elif isinstance(op._construct, Cond) and op.type.endswith("Switch"):
      read = _sides_that_read(op)
      if len(read) == 1:
        home, values = contexts.context_of(read[0]), read
        self._captures[home][op.inputs[0]] = read[0]
      else:
        for branch, tensor in zip(op._construct.branches, values):
          self._captures[branch][tensor] = tensor
    for context in home.lineage if home else ():
      self._values[context] += values

  def inside(self, outer: Context | None) -> list[Context]:
    """Returns the contexts directly in `outer` that have all the parts that a record names."""
    return [context for context in self._inner[outer] if self._is_whole(context)]

  def _is_whole(self, context: Context) -> bool:
    if isinstance(context, Loop):
      has_body = any(hasattr(variable, "value") for variable in context.variables)
      return has_body and context._condition is not None and context._condition.op in self._exported
    assert isinstance(context, Branch)
    has_pivot = getattr(context, "pivot", None) in self._exported
    return has_pivot and context.cond.pred.name.startswith(self._scope or "")

  def _name(self, named: Any) -> str:
    return ops.strip_name_scope(named.name, self._scope)

  def write(self, context: Context) -> Any:
    captures = self._captures[context]
    if isinstance(context, Loop):
      record = self._loop(context)
    else:
      assert isinstance(context, Branch)
      record = self._branch(context)
      captures[context.cond.pred] = context.cond.pred
    captures = {x: y for x, y in captures.items() if x.name.startswith(self._scope or "")}
    record.values_def.values.extend(sorted(map(self._name, {*self._values[context], *captures})))
    record.values_def.external_values.update(
      {self._name(outside): self._name(local) for outside, local in captures.items()}
    )
    for inner in self.inside(context):
      field = "while_ctxt" if isinstance(inner, Loop) else "cond_ctxt"
      record.nested_contexts.add(**{field: self.write(inner)})
    return record

  def _branch(self, branch: Branch) -> Any:
    return control_flow_pb2.CondContextDef(
      context_name=self._name(branch.pivot) + "/cond_text",
      pred_name=self._name(branch.cond.pred),
      pivot_name=self._name(branch.pivot.outputs[0]),
      branch=int(branch.side),
    )

  def _loop(self, loop: Loop) -> Any:
    variables = [variable for variable in loop.variables if variable.merged.op in self._exported]
    first = next(variable for variable in variables if hasattr(variable, "value"))
    return control_flow_pb2.WhileContextDef(
      context_name=self._name(loop),
      parallel_iterations=loop.parallel_iterations,
      back_prop=loop.back_prop,
      swap_memory=loop.swap_memory,
      pivot_name=self._name(loop._condition),
      pivot_for_pred_name=self._name(first.merged),
      pivot_for_body_name=self._name(first.value),
      loop_enter_names=[self._name(variable.merged.op.inputs[0]) for variable in variables],
      loop_exit_names=[self._name(v.final) for v in variables if hasattr(v, "final")],
    )
