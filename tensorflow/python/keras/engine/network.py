"""`Network`: a layer that is made of layers, and can be described, saved and loaded."""

from collections.abc import Callable
from typing import Any

from tensorflow.python.framework import ops, tensor_util
from tensorflow.python.keras.backend import config as backend_config
from tensorflow.python.keras.engine import (
  base_layer,
  base_layer_utils,
  call_context,
  input_layer,
  node,
  side_outputs,
  topology,
)
from tensorflow.python.keras.saving import checkpoint_format, hdf5_format, model_config, save
from tensorflow.python.keras.utils import generic_utils, layer_utils, tf_utils
from tensorflow.python.ops import array_ops
from tensorflow.python.training.tracking import base as trackable
from tensorflow.python.util import nest


class Network(base_layer.Layer):
  """Either the layers between `inputs` and `outputs`, or a subclass with its own `call`."""

  _is_graph_network = False
  _unrestored: checkpoint_format.Restoration | None = None
  inputs: Any = None
  outputs: Any = None
  optimizer: Any = None

  def __init__(self, *args: Any, **kwargs: Any) -> None:
    kwargs |= zip(("inputs", "outputs", "name"), args)
    inputs, outputs = kwargs.pop("inputs", None), kwargs.pop("outputs", None)
    if (inputs is None) != (outputs is None):
      raise TypeError("A functional model needs both `inputs` and `outputs`.")
    super().__init__(**kwargs)
    self._side_nodes: list[node.Node] = []
    if inputs is not None:
      self._connect(inputs, outputs)

  # ---- The graph of a functional model ----

  def _connect(self, inputs: Any, outputs: Any) -> None:
    inputs, outputs = (
      x[0] if isinstance(x, list) and len(x) == 1 else x for x in (inputs, outputs)
    )
    self._nested_inputs, self._nested_outputs = inputs, outputs
    self.inputs, self.outputs = nest.flatten(inputs), nest.flatten(outputs)
    if len(generic_utils.unique(self.inputs)) != len(self.inputs):
      raise ValueError(f"The list of inputs passed to the model is redundant: {self.inputs}")
    for x in self.inputs:
      if not isinstance(getattr(x, "_keras_history", [None])[0], input_layer.InputLayer):
        raise ValueError(f"Input tensors to a Model must come from `tf.keras.Input`. Received: {x}")
    base_layer_utils.create_keras_history(self.outputs)
    for y in self.outputs:
      if not hasattr(y, "_keras_history"):
        raise ValueError(
          f"Output tensors to a Model must be the output of a TensorFlow `Layer`. Found: {y}"
        )
    self._last_nodes = [topology.source_of(y) for y in self.outputs]
    self._arrange(self._side_nodes)
    self.input_names = [x._keras_history.layer.name for x in self.inputs]
    names = [y._keras_history.layer.name for y in self.outputs]
    self.output_names = [
      f"{name}_{count}" if (count := names[:i].count(name)) else name
      for i, name in enumerate(names)
    ]
    own = node.Node(self, [], [], [], inputs, outputs)
    if self._is_graph_network:  # It has grown or shrunk.
      self._inbound_nodes[0] = own
      self._inbound_nodes.pop()
    self._is_graph_network = self.built = True

  def _arrange(self, side_nodes: list[node.Node]) -> None:
    """Layers that serve only `side_nodes` come last, so that the others keep their places."""
    _, main = topology.arrange(self.inputs, self._last_nodes)
    self._nodes, every = topology.arrange(self.inputs, self._last_nodes + side_nodes)
    self._layers, self._side_nodes = generic_utils.unique(main + every), side_nodes

  def _attach(self, layer: base_layer.Layer, tensor: Any) -> bool:
    """Applies `layer` within the model's graph, if `tensor` is computed from the inputs alone."""
    base_layer_utils.create_keras_history(tensor)
    if not hasattr(tensor, "_keras_history"):
      return False
    if not set(input_layer.get_source_inputs(tensor)) <= set(self.inputs):
      return False
    self._arrange([*self._side_nodes, topology.source_of(layer(tensor))])
    return True

  def _is_symbolic(self, value: Any) -> bool:
    is_tensor = isinstance(value, ops.Tensor)
    return self._is_graph_network and is_tensor and not call_context.current.in_call

  def add_loss(self, losses: Any, inputs: Any = None) -> None:
    for loss in nest.flatten(losses):
      if not (self._is_symbolic(loss) and self._attach(side_outputs.AddLoss(), loss)):
        super().add_loss(loss, inputs)

  def add_metric(self, value: Any, aggregation: str | None = None, name: str | None = None) -> None:
    is_plain = self._is_symbolic(value) and not hasattr(value, "_metric_obj")
    if not (is_plain and self._attach(side_outputs.AddMetric(aggregation, name), value)):
      super().add_metric(value, aggregation, name)

  def _replay(self, inputs: list[Any], apply: Callable[[node.Node, Any], Any]) -> Any:
    if len(inputs) != len(self.inputs):
      raise ValueError(
        f"Layer {self.name} expects {len(self.inputs)} inputs, but it received {len(inputs)}."
      )
    known = dict(zip(map(id, self.inputs), inputs))

    def with_arguments(call: node.Node, values: Any) -> Any:
      return apply(call, values, **topology.substitute(call.arguments or {}, known))

    topology.replay(self._nodes, known, with_arguments)
    return topology.substitute(self._nested_outputs, known)

  def call(self, inputs: Any, training: Any = None, mask: Any = None) -> Any:
    if not self._is_graph_network:
      raise NotImplementedError(
        "When subclassing the `Model` class, you should implement a `call` method."
      )
    if isinstance(inputs, dict) and not isinstance(self._nested_inputs, dict):
      inputs = [inputs[name] for name in self.input_names]
    flat = nest.flatten(inputs)
    for x, given in zip(flat, nest.flatten(mask)):
      if given is not None:
        x._keras_mask = given
    with call_context.current.enter(training):
      return self._replay(flat, lambda call, x, /, **more: call.outbound_layer(x, **more))

  def __call__(self, inputs: Any, *args: Any, **kwargs: Any) -> Any:
    outputs = super().__call__(inputs, *args, **kwargs)
    self._resume_restoration()
    return outputs

  def _set_masks(self, inputs: Any, outputs: Any, mask: Any) -> None:
    if type(self).compute_mask is not Network.compute_mask:  # Or else its layers have set them.
      super()._set_masks(inputs, outputs, mask)

  def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
    arguments = {"mask": mask} if "mask" in self._call_fn_args else {}
    return nest.map_structure(node.mask_of, self.call(inputs, **arguments))

  def compute_output_shape(self, input_shape: Any) -> Any:
    if not self._is_graph_network:
      return super().compute_output_shape(input_shape)

    def infer(call: node.Node, shapes: Any, /, **_: Any) -> Any:
      return tf_utils.convert_shapes(call.outbound_layer.compute_output_shape(shapes), False)

    return self._replay(nest.flatten(tf_utils.convert_shapes(input_shape, False)), infer)

  def _maybe_build(self, inputs: Any) -> None:
    if type(self).build is Network.build:  # The call that follows builds the layers.
      self.built = True
    super()._maybe_build(inputs)

  def build(self, input_shape: Any) -> None:
    """Makes the weights of a subclassed model, by calling it on floats of this shape."""
    if input_shape is None:
      raise ValueError("Input shape must be defined when calling build on a model.")
    if not self._is_graph_network and not call_context.current.in_call:
      shapes = tf_utils.convert_shapes(input_shape, to_tuples=False)
      dtype = self.dtype or backend_config.floatx()
      inputs = nest.map_structure(lambda shape: array_ops.placeholder(dtype, shape), shapes)
      self.call(inputs, **({"training": False} if self._expects_training_arg else {}))
      self._resume_restoration()
    self.built = True

  # ---- Parts ----

  @property
  def layers(self) -> list[Any]:
    """The layers that the model holds directly."""
    return self._sublayers()

  def get_layer(self, name: str | None = None, index: int | None = None) -> Any:
    """Returns one of `layers`."""
    layers = self.layers
    if index is not None:
      if index >= len(layers):
        raise ValueError(
          f"Was asked to retrieve layer at index {index} but model only has {len(layers)} layers."
        )
      return layers[index]
    if not name:
      raise ValueError("Provide either a layer name or layer index.")
    for layer in layers:
      if layer.name == name:
        return layer
    raise ValueError(f"No such layer: {name}")

  @property
  def weights(self) -> list[Any]:
    """The weights, layer by layer, whether trainable or not."""
    nested = [weight for layer in self._sublayers() for weight in layer.weights]
    return generic_utils.unique(nested + super().weights)

  @property
  def stateful(self) -> bool:  # type: ignore[override]
    return any(getattr(layer, "stateful", False) for layer in self._sublayers())

  def reset_states(self) -> None:
    """Resets the states of the stateful recurrent layers."""
    for layer in self.layers:
      if getattr(layer, "stateful", False) and hasattr(layer, "reset_states"):
        layer.reset_states()

  @property
  def state_updates(self) -> list[Any]:
    """The updates of stateful layers, which run in inference too."""
    layers = [x for x in self._flatten_layers() if not isinstance(x, Network) and x.stateful]
    own = [update for layer in layers for update in layer._updates]
    return self._relevant(own, "_unconditional_update")

  def _relevant(self, items: list[Any], flag: str, inputs: Any = None) -> list[Any]:
    """Returns the losses or updates of the model's own calls; its layers may have had others."""
    if inputs is None:
      inputs = [self.inputs or [], *(call.input_tensors for call in self._inbound_nodes)]
    inputs = [x for x in nest.flatten(inputs) if tensor_util.is_tensor(x)]
    if not inputs or not items:
      return items
    reached = set(tf_utils.dependents_among(items, inputs))

    def is_free(item: Any) -> bool:
      return getattr(item, flag, True) and not tf_utils.needs_feeding(item)

    return generic_utils.unique(item for item in items if item in reached or is_free(item))

  @property
  def losses(self) -> list[Any]:
    losses = super().losses
    return self._relevant(losses, "_unconditional_loss") if self._is_graph_network else losses

  @property
  def updates(self) -> list[Any]:
    updates = super().updates
    return self._relevant(updates, "_unconditional_update") if self._is_graph_network else updates

  @property
  def _checkpoint_dependencies(self) -> list[trackable.TrackableReference]:
    edges, weighted = [], 0
    for index, layer in enumerate(self._layers):
      if self._is_graph_network and layer.weights:
        edges.append(trackable.TrackableReference(f"layer_with_weights-{weighted}", layer))
        weighted += 1
      edges.append(trackable.TrackableReference(f"layer-{index}", layer))
    return edges + super()._checkpoint_dependencies

  # ---- Describing and saving ----

  def summary(self, line_length: Any = None, positions: Any = None, print_fn: Any = None) -> None:
    """Prints a table of the layers. `positions` are the columns' right edges."""
    if not self.built:
      raise ValueError(
        "This model has not yet been built. Build the model first by calling `build()` or "
        "`fit()`, or specify an `input_shape` argument in the first layer."
      )
    layer_utils.print_summary(self, line_length, positions, print_fn)

  def get_config(self) -> dict[str, Any]:
    if not self._is_graph_network:
      raise NotImplementedError(f"{type(self).__name__} must implement `get_config`")
    return topology.to_config(self)

  @classmethod
  def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> Any:
    if "input_layers" not in config:
      return cls(**config)
    inputs, outputs, layers = topology.from_config(config, custom_objects)
    model = cls(inputs=inputs, outputs=outputs, name=config.get("name"))
    sides = [x for x in layers if isinstance(x, side_outputs.AddLoss | side_outputs.AddMetric)]
    model._arrange([call for layer in sides for call in layer._inbound_nodes])
    return model

  def to_json(self, **kwargs: Any) -> str:
    """Returns the architecture, for `model_from_json`. `kwargs` go to `json.dumps`."""
    return model_config.to_json(model_config.describe(self), **kwargs)

  def to_yaml(self, **kwargs: Any) -> str:
    """Returns the architecture, for `model_from_yaml`. It needs PyYAML."""
    return model_config.to_yaml(self, **kwargs)

  def save(
    self,
    filepath: Any,
    overwrite: bool = True,
    include_optimizer: bool = True,
    save_format: str | None = None,
  ) -> None:
    """See `keras.models.save_model`."""
    save.save_model(self, filepath, overwrite, include_optimizer, save_format)

  def save_weights(
    self, filepath: Any, overwrite: bool = True, save_format: str | None = None
  ) -> None:
    """Writes HDF5 ("h5"; the default for .h5, .hdf5 and .keras) or a checkpoint ("tf")."""
    if save.choose_format(filepath, save_format) == "h5":
      if overwrite or save.may_write(filepath):
        hdf5_format.save_weights(self, filepath)
    elif overwrite or save.may_write(f"{filepath}.index"):
      checkpoint_format.save_weights(self, filepath)

  def load_weights(self, filepath: Any, by_name: bool = False) -> Any:
    """Reads what `save_weights` or `save` wrote. For a checkpoint, returns its status.

    Layers are matched with those in an HDF5 file by their order or, if `by_name`, by name.
    """
    if not save.is_checkpoint(filepath):
      if not self.built:
        raise ValueError(
          "Unable to load weights saved in HDF5 format into a Model which has not created its "
          "variables yet. Call the Model first, then load the weights."
        )
      self._unrestored = None
      return hdf5_format.load_weights(self, filepath, by_name)
    if by_name:
      raise NotImplementedError("by_name=True needs an HDF5 file, not a TensorFlow checkpoint.")
    self._unrestored = restoration = checkpoint_format.Restoration(self, filepath)
    self._resume_restoration()
    return restoration.status

  def _resume_restoration(self) -> None:
    """Gives the variables that were made since `load_weights` their stored values."""
    if self._unrestored is not None and self._unrestored.resume():
      self._unrestored = None
