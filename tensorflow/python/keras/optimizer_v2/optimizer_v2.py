"""The base of Keras's optimizers."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from tensorflow.python.framework import dtypes, ops, tensor_util
from tensorflow.python.framework.indexed_slices import IndexedSlices
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras import initializers
from tensorflow.python.keras.backend import state
from tensorflow.python.keras.engine import base_layer_utils
from tensorflow.python.keras.optimizer_v2 import learning_rate_schedule
from tensorflow.python.keras.utils import generic_utils
from tensorflow.python.ops import (
  clip_ops,
  control_flow_ops,
  gradients,
  math_ops,
  state_ops,
  variables,
)
from tensorflow.python.ops.variable_creation import VariableAggregation, VariableSynchronization
from tensorflow.python.training import optimizer as train_optimizer
from tensorflow.python.training.tracking import base as trackable
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export


@tf_export("keras.optimizers.Optimizer")
class OptimizerV2(trackable.Trackable):
  """An update rule with hyperparameters, which are variables that read and assign as attributes.

  A subclass declares them with `_set_hyper`, and implements `_create_slots`,
  `_resource_apply_dense`, `_resource_apply_sparse` and `get_config`.

  Args:
    name: The scope of the variables.
    **kwargs: `clipnorm` limits the norm of each gradient, and `clipvalue` each element. `decay`
      divides the learning rate by `1 + decay * iterations`. `lr` is short for `learning_rate`.
  """

  def __init__(self, name: str, **kwargs: Any) -> None:
    allowed = "clipnorm", "clipvalue", "lr", "decay"
    generic_utils.validate_kwargs(
      kwargs, allowed, "Unexpected keyword argument passed to optimizer:"
    )
    for key, value in kwargs.items():
      if isinstance(value, int | float) and value < 0:
        raise ValueError(f"Expected {key} >= 0, received: {value}")
    self._hyper: dict[str, Any] = {}
    self._name, self._use_locking = name, True
    self._scope: str | None = None
    self._slots: dict[str, dict[Any, Any]] = {}
    self._weights: list[Any] = []
    self._iterations: Any = None
    self._initial_decay = kwargs.get("decay", 0.0)
    vars(self).update(
      {k: kwargs[k] for k in ("clipnorm", "clipvalue") if kwargs.get(k) is not None}
    )

  # ---- Hyperparameters ----

  def _set_hyper(self, name: str, value: Any) -> None:
    current = self._hyper.get(name)
    if isinstance(current, variables.Variable) and isinstance(value, int | float | np.number):
      state.set_value(current, value)
      return
    self._hyper[name] = value
    if isinstance(value, trackable.Trackable):
      self._track_trackable(value, name, overwrite=True)

  def _create_hypers(self) -> None:
    _ = self.iterations
    for name, value in sorted(self._hyper.items()):
      if not (tensor_util.is_tensor(value) or callable(value)):
        self._hyper[name] = self.add_weight(name, [], initializer=float(value))

  def _get_hyper(self, name: str, dtype: Any = None) -> Any:
    self._create_hypers()
    value = self._hyper[name]
    if isinstance(value, learning_rate_schedule.LearningRateSchedule):
      return value
    value = value() if callable(value) else value
    return value if dtype is None else math_ops.cast(ops.convert_to_tensor(value), dtype)

  def __getattr__(self, name: str) -> Any:
    key = "learning_rate" if name == "lr" else name
    if key not in vars(self).get("_hyper", ()):
      raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
    return self._get_hyper(key)

  def __setattr__(self, name: str, value: Any) -> None:
    key = "learning_rate" if name == "lr" else name
    if key in vars(self).get("_hyper", ()):
      self._set_hyper(key, value)
    else:
      super().__setattr__(name, value)

  def _decayed_lr(self, var_dtype: Any) -> Tensor:
    rate = self._get_hyper("learning_rate", var_dtype)
    if isinstance(rate, learning_rate_schedule.LearningRateSchedule):
      rate = math_ops.cast(rate(self.iterations.read_value()), var_dtype)
    if self._initial_decay > 0:
      rate /= 1 + self._get_hyper("decay", var_dtype) * math_ops.cast(self.iterations, var_dtype)
    return rate

  def _serialize_hyperparameter(self, hyperparameter_name: str) -> Any:
    value = self._hyper[hyperparameter_name]
    if isinstance(value, learning_rate_schedule.LearningRateSchedule):
      return learning_rate_schedule.serialize(value)
    return state.get_value(value() if callable(value) else value)

  def get_config(self) -> dict[str, Any]:
    """Returns the constructor's arguments, with the hyperparameters' current values."""
    clipping = {key: vars(self)[key] for key in ("clipnorm", "clipvalue") if key in vars(self)}
    return {"name": self._name} | clipping

  @classmethod
  def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> Any:
    """Makes a new optimizer from the result of `get_config`."""
    config = {"learning_rate" if key == "lr" else key: value for key, value in config.items()}
    if isinstance(rate := config.get("learning_rate"), dict):
      config["learning_rate"] = learning_rate_schedule.deserialize(rate, custom_objects)
    return cls(**config)

  # ---- State ----

  @contextlib.contextmanager
  def _variable_scope(self) -> Iterator[None]:
    with ops.init_scope(), ops.name_scope(None), ops.name_scope(self._scope or self._name) as scope:
      self._scope = scope
      yield

  def _make_variable(
    self, name: str, shape: Any, dtype: Any, initializer: Any, **options: Any
  ) -> Any:
    if isinstance(initializer, str | dict):
      initializer = initializers.get(initializer)
    with self._variable_scope():
      variable = base_layer_utils.make_variable(name, shape, dtype, initializer, **options)
    state.track_variable(variable)
    return variable

  def add_weight(
    self,
    name: str,
    shape: Any,
    dtype: Any = None,
    initializer: Any = "zeros",
    trainable: bool | None = None,
    synchronization: Any = VariableSynchronization.AUTO,
    aggregation: Any = VariableAggregation.NONE,
  ) -> Any:
    """Makes a variable that checkpoints hold as `name`."""
    dtype = dtypes.as_dtype(dtype or dtypes.float32)
    options = {"synchronization": synchronization, "aggregation": aggregation}
    variable = self._make_variable(
      name, shape, dtype, initializer, trainable=bool(trainable), **options
    )
    return self._track_trackable(variable, name, overwrite=True)

  def add_slot(self, var: Any, slot_name: str, initializer: Any = "zeros") -> Any:
    """Returns the variable `slot_name` that goes with `var`, and makes it if need be."""
    slots = self._slots.setdefault(slot_name, {})
    if var._storage not in slots:
      name = f"{var.name.partition(':')[0]}/{slot_name}"
      with ops.colocate_with(var):
        slot = self._make_variable(
          name, var.shape, var.dtype.base_dtype, initializer, trainable=False
        )
      slots[var._storage] = slot
      self._weights.append(slot)
    return slots[var._storage]

  def get_slot(self, var: Any, slot_name: str) -> Any:
    """Returns what `add_slot` made, or raises KeyError."""
    return self._slots[slot_name][var._storage]

  def get_slot_names(self) -> list[str]:
    return list(self._slots)

  @property
  def iterations(self) -> Any:
    """The variable that counts the steps."""
    if self._iterations is None:
      self.iterations = self.add_weight("iter", [], dtypes.int64)
    return self._iterations

  @iterations.setter
  def iterations(self, variable: Any) -> None:
    if self._iterations is not None:
      raise RuntimeError("Cannot set `iterations` to a new Variable after it has been created")
    self._iterations = variable
    self._weights.append(variable)

  @property
  def weights(self) -> list[Any]:
    """`iterations` and the slots, in the order in which they were made."""
    return self._weights

  def variables(self) -> list[Any]:
    """Returns `weights`."""
    return self._weights

  def get_weights(self) -> list[np.ndarray]:
    return state.batch_get_value(self.weights)

  def set_weights(self, weights: Any) -> None:
    expected = [tuple(weight.shape.as_list()) for weight in self.weights]
    if expected != (given := list(map(np.shape, weights))):
      raise ValueError(
        f"Optimizer {self._name} has weights of the shapes {expected}, not compatible with the "
        f"provided {given}"
      )
    state.batch_set_value(zip(self.weights, weights))

  # ---- Updating ----

  def _clip(self, grad: Any) -> Any:
    if isinstance(grad, IndexedSlices):
      return IndexedSlices(self._clip(grad.values), grad.indices, grad.dense_shape)
    if grad is not None and "clipnorm" in vars(self):
      grad = clip_ops.clip_by_norm(grad, self.clipnorm)
    if grad is not None and "clipvalue" in vars(self):
      grad = clip_ops.clip_by_value(grad, -self.clipvalue, self.clipvalue)
    return grad

  def get_gradients(self, loss: Any, params: Any) -> list[Any]:
    """Returns the clipped gradients of a tensor."""
    params = nest.flatten(params)
    grads = gradients.gradients(loss, params)
    for grad, param in zip(grads, params):
      if grad is None:
        raise ValueError(
          f"Variable {param} has `None` for gradient. Please make sure that all of your ops have a "
          "gradient defined (i.e. are differentiable). Common ops without gradient: K.argmax, "
          "K.round, K.eval."
        )
    return list(map(self._clip, grads))

  def get_updates(self, loss: Any, params: Any) -> list[Any]:
    """Returns the ops of a step that lowers a tensor."""
    return [self.apply_gradients(zip(self.get_gradients(loss, params), params))]

  def minimize(
    self, loss: Any, var_list: Any, grad_loss: Any = None, name: str | None = None
  ) -> Any:
    """Returns a step that lowers `loss`. It and `var_list` may be functions without arguments."""
    loss = loss() if callable(loss) else loss
    var_list = nest.flatten(var_list() if callable(var_list) else var_list)
    grads = map(self._clip, gradients.gradients(loss, var_list, grad_loss))
    return self.apply_gradients(zip(grads, var_list), name)

  def apply_gradients(self, grads_and_vars: Any, name: str | None = None) -> Any:
    """Returns the op that updates the variables and counts the step."""
    given = list(grads_and_vars)
    pairs = [(grad, var) for grad, var in given if grad is not None]
    if not pairs:
      raise ValueError(f"No gradients provided for any variable: {[v.name for _, v in given]}.")
    var_list = [var for _, var in pairs]
    with var_list[0].graph.as_default():
      self._create_hypers()
      self._create_slots(var_list)
      with ops.name_scope(name or self._name):
        self._prepare(var_list)
        updates = []
        for grad, var in pairs:
          with ops.name_scope(f"update_{var.op.name}"), ops.colocate_with(var):
            updates.append(self._update(grad, var))
        with ops.control_dependencies(updates):
          return control_flow_ops.group(state_ops.assign_add(self.iterations, 1))

  def _update(self, grad: Any, var: Any) -> Any:
    if isinstance(grad, IndexedSlices) and var.constraint is None:
      values, indices = train_optimizer._deduplicate_indexed_slices(grad.values, grad.indices)
      return self._resource_apply_sparse(values, var, indices)
    update = self._resource_apply_dense(ops.convert_to_tensor(grad), var)
    if var.constraint is None:
      return update
    with ops.control_dependencies([update]):
      return var.assign(var.constraint(var.read_value()))

  def _create_slots(self, var_list: list[Any]) -> None:
    """Calls `add_slot`."""

  def _prepare(self, var_list: list[Any]) -> None:
    """Makes what the updates of one step share."""

  def _resource_apply_dense(self, grad: Tensor, var: Any) -> Any:
    raise NotImplementedError

  def _resource_apply_sparse(self, grad: Tensor, var: Any, indices: Tensor) -> Any:
    """Updates the rows `indices`, which are distinct."""
    raise NotImplementedError

  def _resource_scatter_add(self, x: Any, i: Tensor, v: Tensor) -> Tensor:
    return ops.convert_to_tensor(state_ops.scatter_add(x, i, v))

  def _resource_scatter_update(self, x: Any, i: Tensor, v: Tensor) -> Tensor:
    return ops.convert_to_tensor(state_ops.scatter_update(x, i, v))
