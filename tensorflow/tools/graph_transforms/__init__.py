"""`TransformGraph`: a frozen GraphDef, through a list of named rewrites."""

import collections
import graphlib
import inspect
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from tensorflow.python.client import session
from tensorflow.python.framework import (
  dtypes,
  errors,
  graph_util_impl,
  importer,
  op_def_registry,
  ops,
)
from tensorflow.python.framework.graph_util_impl import node_name, with_nodes
from tensorflow.python.framework.tensor_shape import TensorShape
from tensorflow.python.tools import optimize_for_inference_lib, strip_unused_lib

_TRANSFORM = re.compile(r"\s*(\w+)\s*(?:\(([^)]*)\))?\s*")
_PARAMETER = re.compile(r'(\w+)\s*=\s*(?:"([^"]*)"|([^,\s]+))')
_NOT_FOLDED = {"Enter", "Merge", "Placeholder", "PlaceholderWithDefault", "Switch"}

Values = Sequence[str]  # A parameter may be given many times.


class _Job(NamedTuple):
  graph_def: Any
  inputs: list[str]
  outputs: list[str]


def TransformGraph(
  input_graph_def: Any, inputs: Sequence[str], outputs: Sequence[str], transforms: Sequence[str]
) -> Any:
  """Returns the result of `transforms`, such as `["remove_nodes(op=Identity)", "fold_constants"]`.

  `inputs` and `outputs` name the nodes that will be fed and fetched.
  """
  job = _Job(input_graph_def, list(map(node_name, inputs)), list(map(node_name, outputs)))
  text = " ".join(transforms)
  if rest := _TRANSFORM.sub("", text).strip():
    raise _invalid(f"Cannot read {rest!r} in the transforms {text!r}.")
  for name, arguments in _TRANSFORM.findall(text):
    if name not in _TRANSFORMS:
      raise _invalid(f"Transform '{name}' not recognized. There are: {', '.join(_TRANSFORMS)}.")
    parameters = collections.defaultdict(list)
    for key, quoted, bare in _PARAMETER.findall(arguments):
      parameters[key].append(quoted or bare)
    ignores_errors = parameters.pop("ignore_errors", [""])[0] in ("true", "1")
    if unknown := parameters.keys() - inspect.signature(_TRANSFORMS[name]).parameters.keys():
      raise _invalid(f"Transform '{name}' has no parameter '{min(unknown)}'.")
    try:
      job = job._replace(graph_def=_TRANSFORMS[name](job, **parameters))
    except (ValueError, errors.OpError):
      if not ignores_errors:
        raise
  return with_nodes(job.graph_def, job.graph_def.node)


def _invalid(message: str) -> errors.OpError:
  return errors.InvalidArgumentError(None, None, message)


def _strip_unused_nodes(job: _Job, type: Values = ("float",), shape: Values = ()) -> Any:
  dtype = dtypes.as_dtype({"float": "float32"}.get(type[0], type[0])).as_datatype_enum
  old = {node.name: node for node in job.graph_def.node}
  cuts = [name for name in job.inputs if name not in old or old[name].op != "Placeholder"]
  result = strip_unused_lib.strip_unused(job.graph_def, cuts, job.outputs, dtype)
  for node in result.node:
    if shape and node.name in cuts:
      sizes = [int(size) for size in shape[0].split(",")]
      node.attr["shape"].shape.CopyFrom(
        TensorShape([None if n < 0 else n for n in sizes]).as_proto()
      )
  return result


def _remove_nodes(job: _Job, op: Values = ()) -> Any:
  awaited = {name[1:] for node in job.graph_def.node for name in node.input if name[0] == "^"}
  kept = {*job.inputs, *job.outputs, *awaited}
  bypass = {
    node.name: node.input[0]
    for node in job.graph_def.node
    if node.op in op and len(node.input) == 1 and node.name not in kept
  }
  return graph_util_impl.bypass_nodes(job.graph_def, bypass)


def _fold_constants(job: _Job) -> Any:
  with ops.Graph().as_default() as graph, session.Session() as sess:
    importer.import_graph_def(_remove_device(job), name="")
    constant: set[ops.Operation] = set()
    for op in graph.get_operations():
      is_plain = not (op._is_stateful or op.control_inputs or op.type in _NOT_FOLDED)
      if is_plain and op.name not in job.inputs and all(x.op in constant for x in op.inputs):
        constant.add(op)
    folded = {
      op.name: op.outputs[0]
      for op in constant
      if op.inputs and len(op.outputs) == 1 and op.outputs[0].dtype.is_numpy_compatible
      if op.name in job.outputs or not constant.issuperset(op.outputs[0].consumers())
    }
    values = sess.run(folded)
  nodes = (
    graph_util_impl.constant_node(x.name, values[x.name], folded[x.name].dtype)
    if x.name in folded
    else x
    for x in job.graph_def.node
  )
  return graph_util_impl.extract_sub_graph(
    with_nodes(job.graph_def, nodes), job.inputs + job.outputs
  )


def _fold_old_batch_norms(job: _Job) -> Any:
  folded = optimize_for_inference_lib.fold_batch_norms(job.graph_def)
  return graph_util_impl.extract_sub_graph(folded, job.inputs + job.outputs)


def _fold_batch_norms(job: _Job) -> Any:
  """Moves a constant factor for each channel into the weights of the product before it."""
  nodes = {node.name: node for node in with_nodes(job.graph_def, job.graph_def.node).node}
  reads = collections.Counter(node_name(x) for node in nodes.values() for x in node.input)
  value_of = optimize_for_inference_lib.values_from_const
  for node in [node for node in nodes.values() if node.op == "Mul" and len(node.input) == 2]:
    product, factor = (nodes[node_name(name)] for name in node.input)
    if (
      product.op not in ("Conv2D", "MatMul")
      or reads[product.name] > 1
      or product.name in job.outputs
    ):
      continue
    weights = nodes[node_name(product.input[1])]
    is_channels_first = "data_format" in product.attr and product.attr["data_format"].s != b"NHWC"
    is_transposed = "transpose_b" in product.attr and product.attr["transpose_b"].b
    if {weights.op, factor.op} != {"Const"} or weights.input or is_channels_first or is_transposed:
      continue
    if value_of(factor).shape == value_of(weights).shape[-1:]:
      name = product.input[1] = f"{node.name}/scaled_weights"
      nodes[name] = graph_util_impl.constant_node(name, value_of(weights) * value_of(factor))
      product.name = node.name
      nodes[node.name] = nodes.pop(node_name(node.input[0]))
  result = with_nodes(job.graph_def, nodes.values())
  return graph_util_impl.extract_sub_graph(result, job.inputs + job.outputs)


def _remove_device(job: _Job) -> Any:
  result = with_nodes(job.graph_def, job.graph_def.node)
  for node in result.node:
    node.device = ""
  return result


def _sort_by_execution_order(job: _Job) -> Any:
  nodes = {node.name: node for node in job.graph_def.node}
  needs = {
    name: [x for x in map(node_name, node.input) if not nodes[x].op.endswith("NextIteration")]
    for name, node in nodes.items()
  }
  return with_nodes(job.graph_def, map(nodes.get, graphlib.TopologicalSorter(needs).static_order()))


def _add_default_attributes(job: _Job) -> Any:
  result, registered = (
    with_nodes(job.graph_def, job.graph_def.node),
    op_def_registry.get_registered_ops(),
  )
  for node in result.node:
    for attr in registered[node.op].attr if node.op in registered else ():
      if attr.HasField("default_value") and attr.name not in node.attr:
        node.attr[attr.name].CopyFrom(attr.default_value)
  return result


_TRANSFORMS: dict[str, Callable[..., Any]] = {
  "add_default_attributes": _add_default_attributes,
  "fold_batch_norms": _fold_batch_norms,
  "fold_constants": _fold_constants,
  "fold_old_batch_norms": _fold_old_batch_norms,
  "remove_device": _remove_device,
  "remove_nodes": _remove_nodes,
  "sort_by_execution_order": _sort_by_execution_order,
  "strip_unused_nodes": _strip_unused_nodes,
}
