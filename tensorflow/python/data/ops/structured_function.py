"""Turns a Python function of elements into a function of the graph's library."""

from collections.abc import Callable
from typing import Any

from tensorflow.python.data.util import structure
from tensorflow.python.framework import ops
from tensorflow.python.framework.function_graph import FunctionGraph
from tensorflow.python.framework.tensor_spec import TensorSpec
from tensorflow.python.ops import library_function


class StructuredFunction:
  """Calls `func` once, on a stand-in for an element. A plain tuple becomes several arguments.

  Args:
    func: Returns an element; a list stands for a tuple. All its stateful ops will run.
    name: The start of its name in the library.
    input_spec: Describes its argument.
    near: A tensor of the graph that will use it.
  """

  def __init__(
    self, func: Callable[..., Any], name: str, input_spec: Any, near: Any = None
  ) -> None:
    outer = ops._get_graph_from_inputs([near])
    graph = FunctionGraph(outer)
    for key in outer.get_all_collection_keys():
      graph.get_collection_ref(key).extend(outer.get_collection_ref(key))
    with graph.as_default():
      types = structure.get_flat_tensor_types(input_spec)
      inputs = [graph.add_argument(dtype, f"args_{i}") for i, dtype in enumerate(types)]
      element = structure.from_tensor_list(input_spec, inputs)
      result = func(*element) if type(element) is tuple else func(element)
      try:
        result = structure.normalize_element(tuple(result) if isinstance(result, list) else result)
      except (TypeError, ValueError) as error:
        raise TypeError(
          f"Unsupported return value from the function passed to {name}(): {result!r}. {error}"
        ) from None
      self.output_spec = structure.type_spec_from_value(result)
      body = library_function.Body(graph, inputs, structure.to_tensor_list(result))
    effects = [op for op in graph.get_operations() if op._is_stateful]
    self._function = library_function.define(body, f"Dataset_{name}", effects=effects)
    self.name = self._function.name
    self.captured = self._function.captured
    self._outer = outer

  def added(self) -> str:
    """Puts the function in the library, and returns its name."""
    self._function.add_to_graph(self._outer)
    return self.name

  def check_returns_scalar(self, dtype: Any, what: str) -> None:
    if not structure.are_compatible(self.output_spec, TensorSpec([], dtype)):
      raise ValueError(
        f"`{what}` must return a scalar {dtype.name} tensor, not {self.output_spec}."
      )


def trace_with_state(
  func: Callable[..., Any],
  name: str,
  state_spec: Any,
  element_spec: Any,
  near: Any,
  state_of: Callable[[Any], Any] = lambda output_spec: output_spec,
) -> tuple[StructuredFunction, Any]:
  """Traces `func(state, element)` until the state's shapes admit those that it returns.

  Returns:
    The function, and the spec of the state.
  """
  while True:
    function = StructuredFunction(func, name, (state_spec, element_spec), near)
    try:
      relaxed = structure.relax(state_spec, state_of(function.output_spec))
    except TypeError as error:
      raise TypeError(f"The new state must match the initial state. {error}") from None
    if relaxed == state_spec:
      return function, state_spec
    state_spec = relaxed
