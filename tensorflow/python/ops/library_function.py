"""A function in a graph's library: calling it, and differentiating its calls."""

import functools
import weakref
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from tensorflow.python import pywrap_tensorflow as c_api
from tensorflow.python.framework import errors, op_def_library, ops
from tensorflow.python.framework.function_graph import FunctionGraph
from tensorflow.python.framework.ops import Operation, Tensor, TensorLike
from tensorflow.python.ops import array_ops, gradients_impl


class Body(NamedTuple):
  """What a function computes, as a part of a graph."""

  graph: FunctionGraph
  inputs: list[Tensor]
  outputs: list[Tensor]


class LibraryFunction:
  """Owns a TF_Function.

  Args:
    c_function: The TF_Function.
    make_body: Returns the body. It is called once, when a call is first differentiated.
    callees: The functions that its body may call.
    captured: The tensors that every call passes after its own arguments.
  """

  def __init__(
    self,
    c_function: Any,
    make_body: Callable[[], Body],
    callees: Iterable["LibraryFunction"] = (),
    captured: Iterable[Tensor] = (),
  ) -> None:
    self.c_function = c_function
    weakref.finalize(self, c_api.TF_DeleteFunction, c_function)
    self.name = c_api.TF_FunctionName(c_function)
    self.callees = list(callees)
    self.captured = list(captured)
    self.grad_func: LibraryFunction | None = None  # Takes the inputs, then the outputs' gradients.
    self._body = functools.cache(make_body)
    self._derivatives: dict[tuple[int, ...], tuple[LibraryFunction, list[int]]] = {}

  def add_to_graph(self, graph: ops.Graph) -> None:
    """Puts this function, and those that it needs, in the graph's library."""
    if graph._functions.get(self.name) is self:
      return
    graph._check_not_finalized()
    gradient = self.grad_func.c_function if self.grad_func else None
    try:
      c_api.TF_GraphCopyFunction(graph._c_graph, self.c_function, gradient)
    except errors.InvalidArgumentError as error:
      raise ValueError(error.message) from None
    graph._functions[self.name] = self
    for needed in filter(None, [*self.callees, self.grad_func]):
      needed.add_to_graph(graph)

  def call(self, arguments: Sequence[TensorLike], name: str | None = None) -> Operation:
    """Adds an operation that calls this function."""
    inputs = (*arguments, *self.captured)
    graph = ops._get_graph_from_inputs(inputs)
    self.add_to_graph(graph)
    expected = len(graph._signature(self.name).inputs) - len(self.captured)
    if len(arguments) != expected:
      raise ValueError(
        f"Expected number of arguments to {self.name}: {expected}, received: {len(arguments)}"
      )
    result = op_def_library.apply_op(self.name, name, inputs, {})
    first = result[0] if isinstance(result, list) else result
    op = first if isinstance(first, Operation) else first.op
    op._gradient_function = self.gradient
    return op

  def gradient(self, op: Operation, *grads: Any) -> Sequence[Tensor | None]:
    """The gradient function of a call."""
    if self.grad_func is not None:
      dense = [array_ops.zeros_like(y) if dy is None else dy for y, dy in zip(op.outputs, grads)]
      return self.grad_func.call([*op.inputs, *dense]).outputs
    wanted = tuple(filter(op._wants_gradient, range(len(op.inputs))))
    if wanted not in self._derivatives:
      self._derivatives[wanted] = self._differentiate(wanted)
    derivative, connected = self._derivatives[wanted]
    if not connected:
      return [None] * len(op.inputs)
    given = [dy for y, dy in zip(op.outputs, grads) if _is_number(y)]
    results = dict(zip(connected, derivative.call([*op.inputs, *given]).outputs))
    return [results.get(index) for index in range(len(op.inputs))]

  def _differentiate(self, wanted: Sequence[int]) -> tuple["LibraryFunction", list[int]]:
    """Returns a function that gives gradients of `wanted` inputs, and which of them it gives."""
    graph, inputs, outputs = self._body()
    ys = list(filter(_is_number, outputs))
    with graph.as_default():
      dys = [graph.add_argument(y.dtype, "gradient", y) for y in ys]
      dxs = gradients_impl.gradients(ys, [inputs[index] for index in wanted], dys)
      found = {i: ops.convert_to_tensor(dx) for i, dx in zip(wanted, dxs) if dx is not None}
    return define(Body(graph, inputs + dys, list(found.values())), f"{self.name}_grad"), list(found)


def define(
  body: Body,
  name: str,
  append_hash: bool = True,
  effects: Iterable[Operation] = (),
  out_names: Sequence[str] = (),
) -> LibraryFunction:
  """Makes a function of the operations that the outputs and `effects` need."""
  graph = body.graph
  outputs = [graph._capture(output) for output in body.outputs]
  needed = _with_ancestors([*(output.op for output in outputs), *effects])
  captures = {
    outer: local
    for outer, local in graph.captures.items()
    if local.op in needed and local not in body.inputs
  }
  inputs = [*body.inputs, *captures.values()]
  needed -= {tensor.op for tensor in inputs}
  try:
    c_function = c_api.TF_GraphToFunction(
      graph._c_graph,
      name,
      append_hash,
      [op._c_op for op in graph.get_operations() if op in needed],
      [tensor._tf_output for tensor in inputs],
      ([tensor._tf_output for tensor in outputs], tuple(out_names)),
      "",
    )
  except errors.InvalidArgumentError as error:
    raise ValueError(error.message) from None
  whole = Body(graph, inputs, outputs)
  return LibraryFunction(c_function, lambda: whole, graph._functions.values(), captures)


def _is_number(tensor: Tensor) -> bool:
  return tensor.dtype.is_floating or tensor.dtype.is_complex


def _with_ancestors(waiting: list[Operation]) -> set[Operation]:
  found = set()
  while waiting:
    if (op := waiting.pop()) not in found:
      found.add(op)
      waiting += [tensor.op for tensor in op.inputs] + op.control_inputs
  return found
