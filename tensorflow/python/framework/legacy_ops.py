"""Rewrites the nodes of a GraphDef whose ops have been replaced by newer ones.

A rewritten node keeps its name and the meaning of its outputs, so callers notice nothing.
"""

import collections
from collections.abc import Callable, Sequence
from typing import Any

from tensorflow.core.framework import graph_pb2
from tensorflow.python.framework import dtypes, op_def_registry, ops
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import array_ops, gen_data_flow_ops, gradients_impl, math_ops

_UNBATCHED = """Cholesky CholeskyGrad FFT FFT2D FFT3D IFFT IFFT2D IFFT3D MatrixBandPart
  MatrixDeterminant MatrixDiag MatrixDiagPart MatrixInverse MatrixSetDiag MatrixSolve MatrixSolveLs
  MatrixTriangularSolve SelfAdjointEigV2 Svd"""
_TENSOR_ARRAY_OPS = [
  f"TensorArray{verb}"
  for verb in (
    "",
    *["Close", "Concat", "Gather", "Grad", "Read", "Scatter", "Size", "Split", "Write"],
  )
]
_V1_HANDLE_OPS = """StackPush StackPop StackClose FIFOQueue PaddingFIFOQueue PriorityQueue
  RandomShuffleQueue QueueClose QueueDequeue QueueDequeueMany QueueDequeueUpTo QueueEnqueue
  QueueEnqueueMany QueueIsClosed QueueSize FixedLengthRecordReader IdentityReader TextLineReader
  TFRecordReader WholeFileReader ReaderNumRecordsProduced ReaderNumWorkUnitsCompleted ReaderRead
  ReaderReadUpTo ReaderReset ReaderRestoreState ReaderSerializeState HashTable MutableHashTable
  MutableHashTableOfTensors InitializeTable InitializeTableFromTextFile LookupTableExport
  LookupTableFind LookupTableImport LookupTableInsert LookupTableSize"""

# These have their successors' inputs and attributes, except that a handle was a string.
_RENAMED = {
  "PlaceholderV2": "Placeholder",
  "RandomPoisson": "RandomPoissonV2",
  **{f"Batch{name}": name for name in _UNBATCHED.split()},
  **{name + version: f"{name}V3" for name in _TENSOR_ARRAY_OPS for version in ("", "V2")},
  **{name: f"{name}V2" for name in _V1_HANDLE_OPS.split()},
}
_CARRIERS = {"Enter", "Exit", "Identity", "Merge", "NextIteration", "Switch"}

Import = Callable[..., Any]


def upgrade(graph_def: Any, import_graph_def: Import) -> Any:
  """Returns a copy of `graph_def` in today's ops. Those that are simply unknown stay."""
  registered = op_def_registry.get_registered_ops()
  result = graph_pb2.GraphDef(versions=graph_def.versions, library=graph_def.library)
  handles = []
  for node in graph_def.node:
    if node.op in registered:
      result.node.append(node)
    elif node.op in _EXPANSIONS:
      _expand(node, result, import_graph_def)
      handles += [node.name] * (node.op == "Stack")
    else:
      result.node.append(node)
      if (successor := registered.get(_RENAMED.get(node.op, ""))) is not None:
        _rename(result.node[-1], successor)
        if any(arg.type == dtypes.resource.as_datatype_enum for arg in successor.output_arg):
          handles.append(node.name)
  _carry_as_resources(result, handles)
  return result


def _rename(node: Any, successor: Any) -> None:
  if node.op == "RandomPoisson":
    node.attr["R"].type = node.attr["dtype"].type
  node.op = successor.name
  node.attr.pop("_output_shapes", None)


def _carry_as_resources(graph_def: Any, makers: list[str]) -> None:
  """Changes the type of the nodes that take handles into and out of conds and loops."""
  readers = collections.defaultdict(list)
  for node in graph_def.node:
    if node.op.removeprefix("Ref") in _CARRIERS:
      for name in node.input:
        readers[name.partition(":")[0]].append(node)
  while makers:
    for node in readers.pop(makers.pop(), ()):
      if node.attr["T"].type == dtypes.string.as_datatype_enum:
        node.op = node.op.removeprefix("Ref")
        node.attr["T"].type = dtypes.resource.as_datatype_enum
        node.attr.pop("_output_shapes", None)
        makers.append(node.name)


# ---- Ops that become several nodes ----


class _Site:
  """A node that is being replaced. Its replacement is built in a graph of its own."""

  def __init__(self, node: Any, load_library: Callable[[], Any]) -> None:
    self.attr = node.attr
    self.load_library = load_library
    self.arguments: list[Tensor] = []

  def dtype(self, attr: str = "T") -> dtypes.DType:
    return dtypes.as_dtype(self.attr[attr].type)

  def inputs(self, *types: Any) -> list[Tensor]:
    """Returns the node's inputs, given their types."""
    self.arguments = [array_ops.placeholder(dtype, name="input") for dtype in types]
    return self.arguments


def _expand(node: Any, into: Any, import_graph_def: Import) -> None:
  library = graph_pb2.GraphDef(library=into.library)
  site = _Site(node, lambda: import_graph_def(library, name=""))
  with ops.Graph().as_default() as graph, ops.name_scope(f"{node.name}/upgraded/"):
    outputs = _EXPANSIONS[node.op](site)
    if len(outputs) == 1:
      array_ops.identity(outputs[0], name=node.name + "/")
    else:
      array_ops.identity_n(outputs, name=node.name + "/")
  data = [name for name in node.input if not name.startswith("^")]
  controls = node.input[len(data) :]
  if len(data) != len(site.arguments):
    raise ValueError(f"Node '{node.name}' has {len(data)} inputs, not {len(site.arguments)}")
  sources = {argument.op.name: name for argument, name in zip(site.arguments, data)}
  built = graph.as_graph_def()
  for part in built.node:
    part.device = node.device
    if part.name in sources:
      dtype = part.attr["dtype"].type
      part.op = "Identity"
      part.ClearField("attr")
      part.attr["T"].type = dtype
      part.input[:] = [sources[part.name], *controls]
    elif not part.input:  # It must run in the node's loop and branch.
      part.input[:] = [f"^{name}" for name in list(sources)[:1]] or controls
  into.node.extend(built.node)
  if built.library.function:
    into.library.CopyFrom(built.library)


def _stack(site: _Site) -> list[Tensor]:
  name = site.attr["stack_name"].s
  return [gen_data_flow_ops.stack_v2(-1, site.dtype("elem_type"), name)]


def _tensor_array_pack(site: _Site) -> list[Tensor]:
  handle, flow = site.inputs(dtypes.resource, dtypes.float32)
  indices = math_ops.range(gen_data_flow_ops.tensor_array_size_v3(handle, flow))
  shape = site.attr["element_shape"].shape if "element_shape" in site.attr else None
  return [
    gen_data_flow_ops.tensor_array_gather_v3(handle, indices, flow, site.dtype("dtype"), shape)
  ]


def _tensor_array_unpack(site: _Site) -> list[Tensor]:
  handle, value, flow = site.inputs(dtypes.resource, site.dtype(), dtypes.float32)
  indices = math_ops.range(array_ops.shape(value)[0])
  return [gen_data_flow_ops.tensor_array_scatter_v3(handle, indices, value, flow)]


def _normalized(site: _Site, x: Tensor, mean: Tensor, variance: Tensor, gamma: Tensor) -> Tensor:
  scale = math_ops.rsqrt(variance + site.attr["variance_epsilon"].f)
  return (x - mean) * (scale * gamma if site.attr["scale_after_normalization"].b else scale)


def _batch_norm(site: _Site) -> list[Tensor]:
  x, mean, variance, beta, gamma = site.inputs(*[site.dtype()] * 5)
  return [_normalized(site, x, mean, variance, gamma) + beta]


def _batch_norm_grad(site: _Site) -> list[Tensor]:
  x, mean, variance, gamma, dy = site.inputs(*[site.dtype()] * 5)
  beta = array_ops.zeros_like(mean)
  y = _normalized(site, x, mean, variance, gamma) + beta
  return _dense_gradients([y], [x, mean, variance, beta, gamma], [dy], [site.dtype()] * 5)


def _adjust_contrast(site: _Site) -> list[Tensor]:
  images, factor, low, high = site.inputs(site.dtype(), *[dtypes.float32] * 3)
  images = math_ops.cast(images, dtypes.float32)
  mean = math_ops.reduce_mean(images, [-3, -2], keepdims=True)
  return [math_ops.minimum(math_ops.maximum((images - mean) * factor + mean, low), high)]


def _tile_grad(site: _Site) -> list[Tensor]:
  grad, multiples = site.inputs(site.dtype(), dtypes.int32)
  tiles = array_ops.stack([multiples, array_ops.shape(grad) // multiples], axis=1)
  split = array_ops.reshape(grad, array_ops.reshape(tiles, [-1]))
  return [math_ops.reduce_sum(split, math_ops.range(0, array_ops.size(tiles), 2))]


def _symbolic_gradient(site: _Site) -> list[Tensor]:
  """Its inputs are a function's arguments, then the gradients of its results."""
  site.load_library()
  function, types = site.attr["f"].func, site.attr["Tout"].list.type
  inputs = site.inputs(*site.attr["Tin"].list.type)
  xs, dys = inputs[: len(types)], inputs[len(types) :]
  attrs = {key: value for key, value in function.attr.items() if not key.startswith("_")}
  call = ops.get_default_graph().create_op(function.name, xs, name="forward", attrs=attrs)
  pairs = [(y, dy) for y, dy in zip(call.outputs, dys) if y.dtype.is_floating or y.dtype.is_complex]
  return _dense_gradients([y for y, _ in pairs], xs, [dy for _, dy in pairs], types)


def _dense_gradients(
  ys: list[Tensor], xs: list[Tensor], dys: list[Tensor], types: Sequence[Any]
) -> list[Tensor]:
  grads = gradients_impl.gradients(ys, xs, dys) if ys else [None] * len(xs)
  return [
    array_ops.zeros(array_ops.shape(x), dtype) if grad is None else ops.convert_to_tensor(grad)
    for x, grad, dtype in zip(xs, grads, types)
  ]


_EXPANSIONS: dict[str, Callable[[_Site], list[Tensor]]] = {
  "AdjustContrast": _adjust_contrast,
  "BatchNormWithGlobalNormalization": _batch_norm,
  "BatchNormWithGlobalNormalizationGrad": _batch_norm_grad,
  "Stack": _stack,
  "SymbolicGradient": _symbolic_gradient,
  "TensorArrayPack": _tensor_array_pack,
  "TensorArrayUnpack": _tensor_array_unpack,
  "TileGrad": _tile_grad,
}
