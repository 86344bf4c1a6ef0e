"""Copying models. The other names of `tf.keras.models` can be imported from here too."""

from typing import Any

from tensorflow.python.keras import public_names
from tensorflow.python.keras.engine import input_layer, sequential, topology, training
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export

__getattr__ = public_names.getter(__name__, "tensorflow.keras.models")


def _clone_layer(layer: Any) -> Any:
  if isinstance(layer, training.Model) and layer._is_graph_network:
    return clone_model(layer)
  return type(layer).from_config(layer.get_config())


def _as_input(tensor: Any, like: Any) -> Any:
  if tensor is None:
    return _clone_layer(like._keras_history.layer).output
  if isinstance(getattr(tensor, "_keras_history", [None])[0], input_layer.InputLayer):
    return tensor
  name = None if like is None else like._keras_history.layer.name
  return input_layer.Input(tensor=tensor, name=name)


@tf_export("keras.models.clone_model")
def clone_model(model: Any, input_tensors: Any = None, clone_function: Any = None) -> Any:
  """Returns a functional or sequential model like `model`, with new weights and not compiled.

  It is built on `input_tensors`, if given. `clone_function` makes the copy of each layer.
  """
  clone = clone_function or _clone_layer
  is_sequential = isinstance(model, sequential.Sequential)
  if not (is_sequential or getattr(model, "_is_graph_network", False)):
    raise ValueError(f"Expected a functional or Sequential model, but got {model}")
  originals = model.inputs if model._is_graph_network else []
  given = [None] * len(originals) if input_tensors is None else nest.flatten(input_tensors)
  if originals and len(given) != len(originals):
    raise ValueError(f"The model has {len(originals)} inputs, but got {len(given)} tensors.")
  inputs = list(map(_as_input, given, originals or [None]))
  if is_sequential:
    copies = {layer: clone(layer) for layer in model.layers}
    return sequential.Sequential(inputs + [copies[x] for x in model._stack], model.name)
  copies = {x: clone(x) for x in model.layers if not isinstance(x, input_layer.InputLayer)}
  side_nodes = []

  def call_copy(node: topology.Node, x: Any, /, **arguments: Any) -> Any:
    outputs = copies[node.outbound_layer](x, **arguments)
    if node in model._side_nodes:
      side_nodes.append(topology.source_of(outputs))
    return outputs

  outputs = model._replay(inputs, call_copy)
  copy = training.Model(nest.pack_sequence_as(model._nested_inputs, inputs), outputs, model.name)
  copy._arrange(side_nodes)
  return copy
