"""The record of which layer made which tensor, from which functional models are assembled."""

from collections.abc import Callable
from typing import Any, NamedTuple

from tensorflow.python.keras.utils import tf_utils
from tensorflow.python.util import nest


class KerasHistory(NamedTuple):
  """A tensor's `_keras_history`: it is output `tensor_index` of call `node_index` of `layer`."""

  layer: Any
  node_index: int
  tensor_index: int


class Node:
  """One call of `outbound_layer`. Making it registers it with the layers on both sides.

  `inbound_layers`, `node_indices` and `tensor_indices` have the structure of `input_tensors`, and
  hold the fields of their histories. `arguments` are the call's other arguments, by name.
  """

  def __init__(
    self,
    outbound_layer: Any,
    inbound_layers: Any,
    node_indices: Any,
    tensor_indices: Any,
    input_tensors: Any,
    output_tensors: Any,
    arguments: dict[str, Any] | None = None,
  ) -> None:
    self.outbound_layer, self.inbound_layers = outbound_layer, inbound_layers
    self.node_indices, self.tensor_indices = node_indices, tensor_indices
    self.input_tensors, self.output_tensors = input_tensors, output_tensors
    self.input_shapes = nest.map_structure(tf_utils.static_shape, input_tensors)
    self.output_shapes = nest.map_structure(tf_utils.static_shape, output_tensors)
    self.arguments = arguments
    for layer in nest.flatten(inbound_layers):
      layer._outbound_nodes.append(self)
    outbound_layer._inbound_nodes.append(self)

  def iterate_inbound(self) -> list[tuple[Any, int, int, Any]]:
    """Returns the layer, node index, tensor index and tensor of each input."""
    fields = self.inbound_layers, self.node_indices, self.tensor_indices, self.input_tensors
    return list(zip(*map(nest.flatten, fields)))

  def get_config(self) -> dict[str, Any]:
    return {
      "outbound_layer": self.outbound_layer.name,
      "inbound_layers": nest.map_structure(lambda layer: layer.name, self.inbound_layers),
      "node_indices": self.node_indices,
      "tensor_indices": self.tensor_indices,
    }


def _at(field: str, transform: Callable[[Any], Any] | None = None) -> Callable[[Any, int], Any]:
  def get(self: "Connections", node_index: int) -> Any:
    nodes = self._inbound_nodes
    if not nodes:
      raise RuntimeError(f"The layer {self.name} has never been called and thus has no {field}.")
    if node_index >= len(nodes):
      raise ValueError(
        f"Asked to get {field} at node {node_index}, but the layer {self.name} has only "
        f"{len(nodes)} inbound nodes."
      )
    value = getattr(nodes[node_index], field)
    value = value[0] if isinstance(value, list) and len(value) == 1 else value
    return value if transform is None else nest.map_structure(transform, value)

  return get


def _of_first_call(get: Callable[[Any, int], Any], what: str) -> property:
  def get_first(self: "Connections") -> Any:
    if not self._inbound_nodes:
      raise AttributeError(f"Layer {self.name} is not connected, no {what} to return.")
    return get(self, 0)

  return property(get_first)


def _of_every_call(get: Callable[[Any, int], Any], what: str) -> property:
  def get_common(self: "Connections") -> Any:
    values = [get(self, index) for index in range(len(self._inbound_nodes))]
    if not values:
      raise AttributeError(f"The layer {self.name} has never been called and has no {what}.")
    if any(value != values[0] for value in values):
      raise AttributeError(
        f"The layer {self.name} has multiple inbound nodes, with different {what}s. "
        f"Use `get_{what.replace(' ', '_')}_at(node_index)` instead."
      )
    return values[0]

  return property(get_common)


def mask_of(tensor: Any) -> Any:
  """Returns the mask that travels with `tensor`, or None."""
  return getattr(tensor, "_keras_mask", None)


class Connections:
  """The part of a layer that remembers its calls on tensors that descend from `keras.Input`."""

  name: Any
  _inbound_nodes: list[Node]
  _outbound_nodes: list[Node]

  get_input_at = _at("input_tensors")
  get_output_at = _at("output_tensors")
  get_input_shape_at = _at("input_shapes")
  get_output_shape_at = _at("output_shapes")
  get_input_mask_at = _at("input_tensors", mask_of)
  get_output_mask_at = _at("output_tensors", mask_of)

  input = _of_first_call(get_input_at, "input")
  output = _of_first_call(get_output_at, "output")
  input_mask = _of_first_call(get_input_mask_at, "input")
  output_mask = _of_first_call(get_output_mask_at, "output")
  input_shape = _of_every_call(get_input_shape_at, "input shape")
  output_shape = _of_every_call(get_output_shape_at, "output shape")

  @property
  def inbound_nodes(self) -> list[Node]:
    """The calls of this layer."""
    return self._inbound_nodes

  @property
  def outbound_nodes(self) -> list[Node]:
    """The calls that take its outputs."""
    return self._outbound_nodes

  def _add_inbound_node(
    self, input_tensors: Any, output_tensors: Any, arguments: dict[str, Any] | None = None
  ) -> None:
    """Records a call, and gives its outputs their history."""
    layers, node_indices, tensor_indices = (
      nest.pack_sequence_as(
        input_tensors, [x._keras_history[field] for x in nest.flatten(input_tensors)]
      )
      for field in range(len(KerasHistory._fields))
    )
    Node(self, layers, node_indices, tensor_indices, input_tensors, output_tensors, arguments)
    for index, output in enumerate(nest.flatten(output_tensors)):
      if hasattr(output, "__dict__"):
        output._keras_history = KerasHistory(self, len(self._inbound_nodes) - 1, index)
