"""What a layer owns: weights, losses, updates, and other layers with theirs."""

import functools
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from tensorflow.python.framework import ops, tensor_util
from tensorflow.python.keras.backend import config, state
from tensorflow.python.keras.utils import generic_utils, tf_utils
from tensorflow.python.ops import variables
from tensorflow.python.training.tracking import data_structures, tracking
from tensorflow.python.util import nest

_BOOKKEEPING = frozenset(
  ["_trainable_weights", "_non_trainable_weights", "_inbound_nodes", "_outbound_nodes"]
  + ["_losses", "_callable_losses", "_updates", "_metrics", "_metrics_tensors", "_layers"]
)


def _contents(value: Any) -> Iterator[Any]:
  if isinstance(value, Mapping):
    keys = sorted(value) if all(isinstance(key, str) for key in value) else value
    value = [value[key] for key in keys]
  if isinstance(value, list | tuple):
    for item in value:
      yield from _contents(item)
  else:
    yield value


class LayerState(tracking.AutoTrackable):
  """The part of a layer that gathers state from itself and from the layers in its attributes.

  Layers and variables are found inside lists, tuples and dictionaries too. A subclass names the
  attributes that merely refer to them in `_UNOWNED`.
  """

  _UNOWNED: frozenset[str] = frozenset()
  name: Any
  built: bool

  def _init_state(self, trainable: bool) -> None:
    # A subclass may have set attributes before calling the constructor.
    for name in _BOOKKEEPING:
      setattr(self, name, vars(self).get(name, {} if name == "_metrics_tensors" else []))
    self._trainable = trainable

  _layers: list[Any]  # Layers that are owned without an attribute of their own. They come first.
  _trainable_weights: list[Any]
  _non_trainable_weights: list[Any]
  _losses: list[Any]
  _callable_losses: list[Callable[[], Any]]
  _updates: list[Any]
  _metrics: list[Any]
  _metrics_tensors: dict[str, Any]

  def __setattr__(self, name: str, value: Any) -> None:
    if (name in _BOOKKEEPING or name in self._UNOWNED) and not _is_exempt(value):
      value = data_structures.NoDependency(value)
    super().__setattr__(name, value)
    if isinstance(value, variables.Variable):
      self._own(value, value.trainable)

  def _own(self, variable: Any, trainable: bool) -> None:
    lists = [vars(self).setdefault(n, []) for n in ("_non_trainable_weights", "_trainable_weights")]
    if not any(variable is known for weights in lists for known in weights):
      lists[bool(trainable)].append(variable)
      state.track_variable(variable)

  def _held(self, kind: type) -> list[Any]:
    values = [v for k, v in vars(self).items() if k not in _BOOKKEEPING and k not in self._UNOWNED]
    items = (item for value in [vars(self).get("_layers"), *values] for item in _contents(value))
    return generic_utils.unique(x for x in items if isinstance(x, kind) and x is not self)

  def _sublayers(self) -> list[Any]:
    """Returns the layers that this one holds directly, in the order of its attributes."""
    return self._held(LayerState)

  def _flatten_layers(self, keep: Callable[[Any], Any] = lambda layer: True) -> list[Any]:
    """Returns this layer and all within it, parents first, less subtrees that `keep` rejects."""
    found: dict[int, Any] = {}
    pending = [self]
    while pending:
      layer = pending.pop()
      if id(layer) not in found and keep(layer):
        found[id(layer)] = layer
        pending += reversed(layer._sublayers())
    return list(found.values())

  @property
  def submodules(self) -> tuple[Any, ...]:
    """All the layers within this one."""
    return tuple(self._flatten_layers()[1:])

  @property
  def trainable(self) -> bool:
    """Whether training changes the weights. Setting it also sets that of the layers within."""
    return self._trainable

  @trainable.setter
  def trainable(self, value: bool) -> None:
    for layer in self._flatten_layers():
      layer._trainable = value

  # ---- Weights ----

  def _split_weights(self, parents: tuple[int, ...] = ()) -> tuple[list[Any], list[Any]]:
    """Returns the trainable and the other weights, in the order in which files store them."""
    trained, fixed = list(self._trainable_weights), list(self._non_trainable_weights)
    parents += (id(self),)
    for layer in self._sublayers():
      if id(layer) in parents:
        continue
      if _overrides_weights(layer):
        more = layer.trainable_weights, layer.non_trainable_weights
      else:
        more = layer._split_weights(parents)
      trained += more[0]
      fixed += more[1]
    known = {id(weight) for weight in trained + fixed}
    for variable in self._held(variables.Variable):
      if id(variable) not in known:
        (trained if variable.trainable else fixed).append(variable)
        if not hasattr(variable, "_keras_tracked"):
          variable._keras_tracked = True
          state.track_variable(variable)
    if not self.trainable:
      trained, fixed = [], trained + fixed
    return generic_utils.unique(trained), generic_utils.unique(fixed)

  @property
  def trainable_weights(self) -> list[Any]:
    return self._split_weights()[0]

  @property
  def non_trainable_weights(self) -> list[Any]:
    return self._split_weights()[1]

  @property
  def weights(self) -> list[Any]:
    """The trainable weights, and then the others."""
    return generic_utils.unique(self.trainable_weights + self.non_trainable_weights)

  variables = property(lambda self: self.weights)
  trainable_variables = property(lambda self: self.trainable_weights)
  non_trainable_variables = property(lambda self: self.non_trainable_weights)

  def get_weights(self) -> list[np.ndarray]:
    """Returns the values of `weights`, from Keras's session."""
    return state.batch_get_value(self.weights)

  def set_weights(self, weights: Any) -> None:
    """Sets the values of `weights`, in Keras's session."""
    targets = self.weights
    if len(targets) != len(weights):
      raise ValueError(
        f'You called `set_weights(weights)` on layer "{self.name}" with a weight list of length '
        f"{len(weights)}, but the layer was expecting {len(targets)} weights."
      )
    for target, value in zip(targets, weights):
      if not target.shape.is_compatible_with(np.shape(value)):
        raise ValueError(
          f"Layer weight shape {target.shape} not compatible with provided weight shape "
          f"{np.shape(value)}, for {target.name}"
        )
    state.batch_set_value(zip(targets, weights))

  def count_params(self) -> int:
    """Returns how many numbers the weights hold."""
    if not self.built:
      raise ValueError(
        f"You tried to call `count_params` on {self.name}, but the layer isn't built. "
        f"You can build it manually via: `{self.name}.build(batch_input_shape)`."
      )
    return sum(weight.shape.num_elements() for weight in self.weights)

  # ---- Losses and updates ----

  def add_loss(self, losses: Any, inputs: Any = None) -> None:
    """Adds terms to `losses`: tensors, or functions that return one.

    `inputs` is anything but None if the terms depend on the layer's inputs.
    """
    for loss in nest.flatten(losses):
      if callable(loss):
        self._callable_losses.append(functools.cache(lambda loss=loss: _as_loss(loss(), None)))
      elif loss is not None:
        self._losses.append(_as_loss(loss, inputs))

  def _own_losses(self) -> list[Any]:
    return self._losses + [loss for make in self._callable_losses if (loss := make()) is not None]

  @property
  def losses(self) -> list[Any]:
    """The penalties of this layer and those within it, from all of their calls."""
    return [loss for layer in self._flatten_layers() for loss in layer._own_losses()]

  def add_update(self, updates: Any, inputs: Any = None) -> None:
    """Adds to `updates`. `inputs` is anything but None if they depend on the layer's inputs."""
    for update in updates if isinstance(updates, list | tuple) else [updates]:
      update = update() if callable(update) else update
      if isinstance(update, tuple):  # A variable and its new value.
        update = update[0].assign(update[1])
      if not isinstance(update, ops.Operation):
        update = ops.convert_to_tensor(update).op
      vars(update)["_unconditional_update"] = inputs is None
      self._updates.append(update)

  def _is_updating(self) -> bool:
    return self.trainable or getattr(self, "stateful", False)

  @property
  def updates(self) -> list[Any]:
    """What must run with each training step, such as moving averages. A frozen layer has none."""
    layers = self._flatten_layers(LayerState._is_updating)
    return [update for layer in layers for update in layer._updates]

  def get_losses_for(self, inputs: Any) -> list[Any]:
    """Returns the `losses` that depend on `inputs`; for None, those that depend on no input."""
    return _select(self.losses, "_unconditional_loss", inputs)

  def get_updates_for(self, inputs: Any) -> list[Any]:
    """Returns the `updates` that depend on `inputs`; for None, those that depend on no input."""
    return _select(self.updates, "_unconditional_update", inputs)

  # ---- Metrics ----

  def add_metric(self, value: Any, aggregation: str | None = None, name: str | None = None) -> None:
    """Has a model report `value`: a Metric's result, or with `aggregation="mean"` any tensor."""
    if aggregation not in (None, "mean"):
      raise ValueError(f"We currently support only `mean` aggregation, not `{aggregation}`")
    metric = getattr(value, "_metric_obj", None)
    if metric is None:
      if aggregation is None or name is None:
        raise ValueError(
          "Please provide a name and an aggregation for your metric, as in "
          "`self.add_metric(tensor, name='mean_activation', aggregation='mean')`."
        )
      from tensorflow.python.keras import metrics  # Metrics are layers.

      metric = next((m for m in self._metrics if m.name == name), None) or metrics.Mean(name=name)
      value = metric(value)
    self._metrics = generic_utils.unique([*self._metrics, metric])
    self._metrics_tensors[metric.name] = value

  @property
  def metrics(self) -> list[Any]:
    """The metrics that `add_metric` has added, here and in the layers within."""
    return generic_utils.unique(m for layer in self._flatten_layers() for m in layer._metrics)


def _is_exempt(value: Any) -> bool:
  return isinstance(value, data_structures.NoDependency)


def _overrides_weights(layer: LayerState) -> bool:
  names = "trainable_weights", "non_trainable_weights"
  return any(getattr(type(layer), name) is not getattr(LayerState, name) for name in names)


def _as_loss(loss: Any, inputs: Any) -> Any:
  if loss is None:
    return None
  loss = ops.convert_to_tensor(loss, None if tensor_util.is_tensor(loss) else config.floatx())
  loss._unconditional_loss = inputs is None
  return loss


def _select(items: list[Any], flag: str, inputs: Any) -> list[Any]:
  if inputs is None:
    return [item for item in items if getattr(item, flag, True)]
  return tf_utils.dependents_among([x for x in items if not getattr(x, flag, True)], inputs)
