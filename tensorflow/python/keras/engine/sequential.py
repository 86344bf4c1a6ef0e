"""`Sequential`: a model whose layers follow one another."""

from typing import Any

import numpy as np

from tensorflow.python.keras.engine import base_layer, call_context, input_layer, network, training
from tensorflow.python.keras.layers import serialization
from tensorflow.python.keras.utils import generic_utils, tf_utils
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export


def _declared_input(layer: Any) -> tuple[Any, Any]:
  """Returns the shape and type of the input that a first layer was told of, or Nones."""
  if isinstance(layer, network.Network) and layer._is_graph_network:
    return tf_utils.static_shape(layer.inputs[0]), layer.inputs[0].dtype
  return getattr(layer, "_batch_input_shape", None), layer.dtype


@tf_export("keras.models.Sequential", "keras.Sequential")
class Sequential(training.Model):
  """A stack of layers. It is built at once if the first knows its `input_shape`, else when used."""

  _UNOWNED = training.Model._UNOWNED | {"_stack"}

  def __init__(self, layers: Any = None, name: str | None = None) -> None:
    super().__init__(name=name)
    self._stack: list[Any] = []
    self._build_input_shape: Any = None
    for layer in nest.flatten([] if layers is None else layers):
      self.add(layer)

  @property
  def layers(self) -> list[Any]:
    """The layers, less the input layer."""
    layers = generic_utils.unique(self._stack + self._sublayers())
    return [layer for layer in layers if not isinstance(layer, input_layer.InputLayer)]

  def add(self, layer: Any) -> None:
    """Puts a layer on top. The first may also be the result of `Input`."""
    if isinstance(getattr(layer, "_keras_history", [None])[0], input_layer.InputLayer):
      layer = layer._keras_history.layer
    if not isinstance(layer, base_layer.Layer):
      raise TypeError(f"The added layer must be an instance of class Layer. Found: {layer}")
    if not self._stack and not self._is_graph_network:
      shape, dtype = _declared_input(layer)
      if isinstance(layer, input_layer.InputLayer):
        self._connect(layer.output, layer.output)
        return
      if shape is not None:
        start = input_layer.Input(batch_shape=shape, dtype=dtype, name=f"{layer.name}_input")
        self._connect(start, start)
    if self._is_graph_network:
      output = layer(self.outputs[0])
      if len(nest.flatten(output)) != 1:
        raise TypeError(
          "All layers in a Sequential model should have a single output tensor. For multi-output "
          "layers, use the functional API."
        )
      self._connect(self.inputs, output)
    else:
      self._layers.append(layer)
      self.built, self.inputs, self.outputs = False, None, None
    self._stack.append(layer)

  def pop(self) -> None:
    """Removes the last layer."""
    if not self._stack:
      raise TypeError("There are no layers in the model.")
    self._stack.pop()
    if self._is_graph_network:
      self._connect(self.inputs, self._last_nodes[0].input_tensors)
    else:
      self._layers.pop()
      self.inputs = self.outputs = None

  def build(self, input_shape: Any = None) -> None:
    if not self._is_graph_network:
      if input_shape is None:
        raise ValueError("You must provide an `input_shape` argument.")
      self._build_input_shape = tf_utils.convert_shapes(input_shape)
      super().build(input_shape)

  def call(self, inputs: Any, training: Any = None, mask: Any = None) -> Any:
    if self._is_graph_network:
      return super().call(inputs, training, mask)
    if mask is not None and not nest.is_nested(inputs):
      inputs._keras_mask = mask
    with call_context.current.enter(training):
      for layer in self._stack:
        inputs = layer(inputs)
    return inputs

  def compute_output_shape(self, input_shape: Any) -> Any:
    for layer in self._stack:
      input_shape = layer.compute_output_shape(input_shape)
    return input_shape

  def predict_proba(self, x: Any, batch_size: int = 32, verbose: int = 0) -> Any:
    """Another name for `predict`."""
    return self.predict(x, batch_size, verbose)

  def predict_classes(self, x: Any, batch_size: int = 32, verbose: int = 0) -> Any:
    """Returns the likeliest classes; for a single output unit, whether it exceeds 0.5."""
    scores = self.predict(x, batch_size, verbose)
    return scores.argmax(-1) if scores.shape[-1] > 1 else (scores > 0.5).astype(np.int32)

  def get_config(self) -> dict[str, Any]:
    layers = [serialization.serialize(layer) for layer in self._stack]
    if self._is_graph_network and not (layers and _declared_input(self._stack[0])[0]):
      layers.insert(0, serialization.serialize(self._layers[0]))
    config = {"name": self.name, "layers": layers}
    if self._build_input_shape is not None:
      config["build_input_shape"] = self._build_input_shape
    return config

  @classmethod
  def from_config(cls, config: Any, custom_objects: Any = None) -> Any:
    if isinstance(config, list):  # Before Keras 2.2.3.
      config = {"layers": config}
    model = cls(name=config.get("name"))
    for entry in config["layers"]:
      model.add(serialization.deserialize(entry, custom_objects))
    if config.get("build_input_shape") and not model.built:
      model.build(config["build_input_shape"])
    return model
