"""Layers that apply another layer to each time step, or in both directions."""

import operator
from typing import Any

from tensorflow.python.framework import ops, tensor_shape
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras.engine.base_layer import Layer
from tensorflow.python.keras.layers import recurrent_base, recurrent_cells, serialization
from tensorflow.python.keras.utils import generic_utils
from tensorflow.python.ops import array_ops, math_ops, rnn_steps
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export


@tf_export("keras.layers.Wrapper")
class Wrapper(Layer):
  """A base for layers that change how `layer` is applied."""

  def __init__(self, layer: Layer, **kwargs: Any) -> None:
    if not isinstance(layer, Layer):
      raise ValueError(
        f"Please initialize `{type(self).__name__}` with a `Layer` instance. You passed: {layer}"
      )
    super().__init__(**kwargs)
    self.layer = layer

  def build(self, input_shape: Any = None) -> None:
    if input_shape is not None:
      recurrent_cells.build_cell(self.layer, input_shape, self.dtype)
    self.built = True

  def get_config(self) -> dict[str, Any]:
    return super().get_config() | {"layer": serialization.serialize(self.layer)}

  @classmethod
  def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> Any:
    keys = {"layer", "backward_layer"} & set(config)
    return cls(
      **config | {key: serialization.deserialize(config[key], custom_objects) for key in keys}
    )


def _fold_time(x: Tensor) -> Tensor:
  folded = array_ops.reshape(
    x, [-1, *(rnn_steps.size_of(x, axis) for axis in range(2, len(x.shape)))]
  )
  folded.set_shape([None] + x.shape[2:])
  return folded


def _unfold_time(y: Tensor, like: Tensor) -> Tensor:
  sizes = [rnn_steps.size_of(like, 0), rnn_steps.size_of(like, 1)]
  unfolded = array_ops.reshape(
    y, sizes + [rnn_steps.size_of(y, axis) for axis in range(1, len(y.shape))]
  )
  unfolded.set_shape(like.shape[:2].concatenate(y.shape[1:]))
  return unfolded


@tf_export("keras.layers.TimeDistributed")
class TimeDistributed(Wrapper):
  """Applies `layer` to each step of `[batch, time, ...]`, as one batch of them all."""

  def __init__(self, layer: Layer, **kwargs: Any) -> None:
    super().__init__(layer, **kwargs)
    self.supports_masking = True

  def _step_shape(self, input_shape: Any) -> tensor_shape.TensorShape:
    shape = tensor_shape.as_shape(input_shape)
    if (shape.rank or 0) < 3:
      raise ValueError(
        f"`TimeDistributed` needs inputs of at least 3 dimensions, but {self.name} got {shape}"
      )
    return [None] + shape[2:]

  def build(self, input_shape: Any = None) -> None:
    super().build(self._step_shape(input_shape))

  def compute_output_shape(self, input_shape: Any) -> tensor_shape.TensorShape:
    step = tensor_shape.as_shape(self.layer.compute_output_shape(self._step_shape(input_shape)))
    return tensor_shape.as_shape(input_shape)[:2].concatenate(step[1:])

  def call(self, inputs: Tensor, training: Any = None, mask: Any = None) -> Any:
    options = {}
    if mask is not None and mask.shape.rank > 2 and generic_utils.has_arg(self.layer.call, "mask"):
      options["mask"] = _fold_time(mask)
    outputs = self.layer(_fold_time(inputs), **options)
    return nest.map_structure(lambda y: _unfold_time(y, inputs), outputs)

  def compute_mask(self, inputs: Tensor, mask: Any = None) -> Any:
    if mask is not None and mask.shape.rank == 2:
      return mask
    inner = None
    if self.layer.supports_masking:
      inner = self.layer.compute_mask(
        _fold_time(inputs), None if mask is None else _fold_time(mask)
      )
    if inner is not None:
      return _unfold_time(inner, inputs)
    return None if mask is None else math_ops.reduce_any(mask, list(range(2, mask.shape.rank)))


_MERGES: dict[str | None, Any] = {
  "sum": operator.add,
  "mul": operator.mul,
  "ave": lambda a, b: (a + b) / 2,
  "concat": lambda a, b: array_ops.concat([a, b], -1),
  None: None,
}


@tf_export("keras.layers.Bidirectional")
class Bidirectional(recurrent_base.TakesStates, Wrapper):
  """Runs a copy of the recurrent `layer` each way, or `backward_layer` for the way back.

  `merge_mode` is "sum", "mul", "ave", "concat", or None for a list of both outputs. States, given
  or returned, and `weights` are those of the forward layer and then those of the backward one.
  """

  _UNOWNED = Layer._UNOWNED | {"layer"}  # It is only a pattern.

  def __init__(
    self,
    layer: Any,
    merge_mode: str | None = "concat",
    weights: Any = None,
    backward_layer: Any = None,
    **kwargs: Any,
  ) -> None:
    self._num_constants = kwargs.pop("num_constants", 0)
    super().__init__(layer, weights=weights, **kwargs)
    if merge_mode not in _MERGES:
      raise ValueError(f"Invalid merge mode {merge_mode!r}. It should be one of {list(_MERGES)}")
    self._configure(merge_mode=merge_mode)
    self._backward_config = backward_layer and {
      "backward_layer": serialization.serialize(backward_layer)
    }
    self.forward_layer = self._copy(layer, layer.go_backwards)
    self.backward_layer = backward_layer or self._copy(layer, not layer.go_backwards)
    if self.backward_layer.go_backwards == layer.go_backwards:
      raise ValueError(
        "Forward layer and backward layer should have different `go_backwards` value."
      )
    for name in "stateful", "return_sequences", "return_state":
      if getattr(layer, name) != getattr(self.backward_layer, name):
        raise ValueError(f"Forward layer and backward layer must have the same value for {name}")
      setattr(self, name, getattr(layer, name))
    for prefix, side in ("forward", self.forward_layer), ("backward", self.backward_layer):
      side._name = f"{prefix}_{side.name}"
      side.zero_output_for_mask = self.return_sequences
    self.supports_masking = True

  @staticmethod
  def _copy(layer: Any, go_backwards: bool) -> Any:
    cell = getattr(layer, "cell", None)
    classes = {type(each).__name__: type(each) for each in [cell, *getattr(cell, "cells", ())]}
    with generic_utils.custom_object_scope(classes):
      return type(layer).from_config(layer.get_config() | {"go_backwards": go_backwards})

  def reset_states(self) -> None:
    self.forward_layer.reset_states()
    self.backward_layer.reset_states()

  def build(self, input_shape: Any = None) -> None:
    for layer in self.forward_layer, self.backward_layer:
      with ops.name_scope(layer.name):
        recurrent_cells.build_cell(layer, self._sequence_shape(input_shape), self.dtype)
    self.built = True

  def _join(self, forward: Any, backward: Any, merge: Any) -> Any:
    """Combines what the two layers return for their outputs, shapes or masks."""
    states = []
    if self.return_state:
      forward, backward, states = forward[0], backward[0], [*forward[1:], *backward[1:]]
    if self.merge_mode is None:
      return [forward, backward, *states]
    return [merge(forward, backward), *states] if states else merge(forward, backward)

  def compute_output_shape(self, input_shape: Any) -> Any:
    def merge(a: Any, b: Any) -> Any:
      return a[:-1].concatenate([a[-1] + b[-1]]) if self.merge_mode == "concat" else a

    layers = self.forward_layer, self.backward_layer
    return self._join(*(layer.compute_output_shape(input_shape) for layer in layers), merge)  # type: ignore[call-arg]

  def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
    masks = self.forward_layer.compute_mask(inputs, mask)
    return self._join(masks, masks, lambda first, _: first)

  def call(
    self,
    inputs: Any,
    training: Any = None,
    mask: Any = None,
    initial_state: Any = None,
    constants: Any = None,
  ) -> Any:
    inputs, states, constants = self._unpack(inputs, initial_state, constants)
    count = len(self.forward_layer.states)
    if states and len(states) != count + len(self.backward_layer.states):
      raise ValueError(
        "When passing `initial_state` to a Bidirectional RNN, the state should be a list "
        f"containing the states of the underlying RNNs. Found: {states}"
      )
    results = []
    for layer, start in (self.forward_layer, states[:count]), (self.backward_layer, states[count:]):
      options = {
        "training": training,
        "mask": nest.flatten(mask)[0],
        "initial_state": start or None,
      }
      with ops.name_scope(layer.name):
        result = generic_utils.to_list(
          layer.call(inputs, **options, **({"constants": constants} if constants else {}))
        )
      if layer is self.backward_layer and self.return_sequences:
        result[0] = array_ops.reverse(result[0], [0 if layer.time_major else 1])
      layer._regularize_activity(inputs, result[0])
      results.append(result if self.return_state else result[0])
    return self._join(results[0], results[1], _MERGES[self.merge_mode])

  def get_config(self) -> dict[str, Any]:
    return super().get_config() | self._constants_config() | (self._backward_config or {})
