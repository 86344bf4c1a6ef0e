"""Exponential moving averages of variables and tensors."""

from collections.abc import Iterable
from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import GraphKeys, Operation, Tensor, TensorLike
from tensorflow.python.ops import (
  control_flow_ops,
  init_ops,
  math_ops,
  state_ops,
  variable_scope,
  variables,
)
from tensorflow.python.training import slot_creator
from tensorflow.python.util.tf_export import tf_export


def assign_moving_average(
  variable: Any,
  value: TensorLike,
  decay: TensorLike,
  zero_debias: bool = True,
  name: str | None = None,
) -> Tensor:
  """Sets `variable = decay * variable + (1 - decay) * value`, and yields the result.

  With `zero_debias`, the average starts from zero in a variable of its own, and `variable` gets it
  divided by `1 - decay ** steps`, which takes away the pull of that start.
  """
  with ops.name_scope(name, "AssignMovingAvg", [variable, value, decay]) as scope:
    with ops.colocate_with(variable):
      rate = ops.convert_to_tensor(1.0 - decay, name="decay")
      rate = math_ops.cast(rate, variable.dtype.base_dtype)
      if not zero_debias:
        return state_ops.assign_sub(variable, (variable - value) * rate, name=scope)
      biased, steps = _debiasing_variables(variable)
      average = state_ops.assign_sub(biased, (biased - value) * rate)
      weight = 1 - math_ops.pow(1 - rate, state_ops.assign_add(steps, 1))
      return state_ops.assign(variable, average / weight, name=scope)


def _debiasing_variables(variable: Any) -> tuple[Any, Any]:
  store = variable_scope._get_default_variable_store()

  def zeros(scope: variable_scope.VariableScope, stem: str, shape: Any) -> Any:
    name, number = stem, 0
    while not scope.reuse and scope._path(name) in store:
      number += 1
      name = f"{stem}_{number}"
    return variable_scope.get_variable(
      name, shape, variable.dtype.base_dtype, init_ops.Zeros(), trainable=False
    )

  with variable_scope.variable_scope(variable.op.name) as scope:
    scope.set_partitioner(None)
    scope.set_regularizer(None)
    return zeros(scope, "biased", variable.shape), zeros(scope, "local_step", [])


def weighted_moving_average(
  value: Tensor,
  decay: TensorLike,
  weight: Tensor,
  truediv: bool = True,
  collections: Any = None,
  name: str | None = None,
) -> Tensor:
  """Updates the moving averages of `value * weight` and of `weight`, and yields their ratio."""

  def average(label: str, sample: Tensor) -> Tensor:
    variable = variable_scope.get_variable(
      label, sample.shape, sample.dtype, init_ops.Zeros(), trainable=False, collections=collections
    )
    return assign_moving_average(variable, sample, decay, zero_debias=False)

  with variable_scope.variable_scope(name, "WeightedMovingAvg", [value, weight, decay]):
    divide = math_ops.truediv if truediv else math_ops.div
    return divide(average("value_x_weight", value * weight), average("weight", weight))


@tf_export("train.ExponentialMovingAverage")
class ExponentialMovingAverage:
  """Keeps a shadow variable for each value that it is applied to.

      averages = tf.train.ExponentialMovingAverage(0.999)
      with tf.control_dependencies([train_step]):
        train_step = averages.apply(tf.trainable_variables())

  Args:
    decay: The share of itself that an average keeps at each update.
    num_updates: If given, the decay is at most `(1 + num_updates) / (10 + num_updates)`.
    zero_debias: Whether the averages of tensors, which start at zero, are corrected for that.
    name: The last part of the shadow variables' names.
  """

  def __init__(
    self,
    decay: TensorLike,
    num_updates: TensorLike = None,
    zero_debias: bool = False,
    name: str = "ExponentialMovingAverage",
  ) -> None:
    self._decay = decay
    self._num_updates = num_updates
    self._zero_debias = zero_debias
    self._name = name
    self._averages: dict[Any, variables.Variable] = {}

  @property
  def name(self) -> str:
    return self._name

  def apply(self, var_list: Iterable[Any] | None = None) -> Operation:
    """Returns an operation that updates the averages; by default, of the trainable variables."""
    var_list = variables.trainable_variables() if var_list is None else list(var_list)
    for var in var_list:
      if not var.dtype.is_floating:
        raise TypeError(f"The variables must be half, float, or double: {var.name}")
      if var not in self._averages:
        self._averages[var] = self._create_average(var)
    with ops.name_scope(self._name) as scope:
      decay = ops.convert_to_tensor(self._decay, name="decay")
      if self._num_updates is not None:
        count = math_ops.cast(self._num_updates, dtypes.float32, name="num_updates")
        decay = math_ops.minimum(decay, math_ops.cast((1 + count) / (10 + count), decay.dtype))
      updates = [
        assign_moving_average(
          self._averages[var], var, decay, self._zero_debias and isinstance(var, Tensor)
        )
        for var in var_list
      ]
      return control_flow_ops.group(*updates, name=scope)

  def _create_average(self, var: Any) -> variables.Variable:
    with ops.init_scope():
      if not isinstance(var, variables.Variable):
        return slot_creator.create_zeros_slot(var, self._name, colocate_with_primary=False)
      ops.add_to_collection(GraphKeys.MOVING_AVERAGE_VARIABLES, var)
      return slot_creator.create_slot(var, var.initialized_value(), self._name)

  def average(self, var: Any) -> variables.Variable | None:
    """Returns the variable that holds the average of `var`, or None."""
    return self._averages.get(var)

  def average_name(self, var: Any) -> str:
    """Returns the name that the average of `var` has, or would get."""
    if var in self._averages:
      return self._averages[var].op.name
    return ops.get_default_graph().unique_name(f"{var.op.name}/{self._name}", mark_as_used=False)

  def variables_to_restore(self, moving_avg_variables: Any = None) -> dict[str, Any]:
    """Returns a Saver's map that loads averages into their variables, and the rest as usual.

    By default, the trainable variables and all that have an average are taken to have one.
    """
    if moving_avg_variables is None:
      moving_avg_variables = variables.trainable_variables() + variables.moving_average_variables()
    averaged = dict.fromkeys(moving_avg_variables)
    others = {var.op.name: var for var in variables.global_variables() if var not in averaged}
    return others | {self.average_name(var): var for var in averaged}
