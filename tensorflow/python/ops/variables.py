"""A graph's variables as a whole: listing, initialising and checking them."""

from collections.abc import Iterable
from typing import Any

from tensorflow.python.framework import constant_op, dtypes, ops
from tensorflow.python.framework.ops import GraphKeys, Operation, Tensor
from tensorflow.python.ops import array_ops, control_flow_ops, math_ops, state_ops
from tensorflow.python.ops.ref_variable import RefVariable as RefVariable
from tensorflow.python.ops.variable_base import Variable as Variable
from tensorflow.python.ops.variable_creation import VariableAggregation as VariableAggregation
from tensorflow.python.ops.variable_creation import (
  VariableSynchronization as VariableSynchronization,
)
from tensorflow.python.ops.variable_parts import PartitionedVariable as PartitionedVariable
from tensorflow.python.util.tf_export import tf_export

VariableV1 = Variable


@tf_export("global_variables", "all_variables")
def global_variables(scope: str | None = None) -> list[Variable]:
  """Returns the variables that are saved; with `scope`, those whose names start with that regex."""
  return ops.get_collection(GraphKeys.GLOBAL_VARIABLES, scope)


@tf_export("local_variables")
def local_variables(scope: str | None = None) -> list[Variable]:
  """Returns the variables that belong to this process and are not saved, such as counters."""
  return ops.get_collection(GraphKeys.LOCAL_VARIABLES, scope)


@tf_export("trainable_variables")
def trainable_variables(scope: str | None = None) -> list[Variable]:
  """Returns the variables that optimizers update by default."""
  return ops.get_collection(GraphKeys.TRAINABLE_VARIABLES, scope)


@tf_export("model_variables")
def model_variables(scope: str | None = None) -> list[Variable]:
  """Returns the variables that layers have marked as needed for inference."""
  return ops.get_collection(GraphKeys.MODEL_VARIABLES, scope)


@tf_export("moving_average_variables")
def moving_average_variables(scope: str | None = None) -> list[Variable]:
  """Returns the variables of which an ExponentialMovingAverage is kept."""
  return ops.get_collection(GraphKeys.MOVING_AVERAGE_VARIABLES, scope)


@tf_export("variables_initializer", "initializers.variables", "initialize_variables")
def variables_initializer(var_list: Iterable[Variable], name: str = "init") -> Operation:
  """Returns an operation that gives each of `var_list` its initial value."""
  return control_flow_ops.group(*[variable.initializer for variable in var_list], name=name)


@tf_export(
  "global_variables_initializer", "initializers.global_variables", "initialize_all_variables"
)
def global_variables_initializer() -> Operation:
  """Returns an operation that initialises the global variables made so far."""
  return variables_initializer(global_variables())


@tf_export(
  "local_variables_initializer", "initializers.local_variables", "initialize_local_variables"
)
def local_variables_initializer() -> Operation:
  """Returns an operation that initialises the local variables made so far."""
  return variables_initializer(local_variables())


all_variables = global_variables
initialize_variables = variables_initializer
initialize_all_variables = global_variables_initializer
initialize_local_variables = local_variables_initializer


@tf_export("is_variable_initialized")
def is_variable_initialized(variable: Any) -> Tensor:
  """Returns whether `variable` has a value, as a scalar."""
  return state_ops.is_variable_initialized(variable)


@tf_export("assert_variables_initialized")
def assert_variables_initialized(var_list: Iterable[Variable] | None = None) -> Tensor | None:
  """Returns a tensor that raises FailedPreconditionError if a variable has no value.

  By default, all global and local variables are checked. If there are none, the result is None.
  """
  ranks = []
  for variable in global_variables() + local_variables() if var_list is None else var_list:
    with ops.colocate_with(variable):
      ranks.append(array_ops.rank_internal(variable, optimize=False))
  if len(ranks) <= 1:
    return ranks[0] if ranks else None
  return array_ops.stack(ranks)


@tf_export("report_uninitialized_variables")
def report_uninitialized_variables(
  var_list: Iterable[Variable] | None = None, name: str = "report_uninitialized_variables"
) -> Tensor:
  """Returns the names of the variables, by default global and local, that have no value."""
  var_list = global_variables() + local_variables() if var_list is None else list(var_list)
  with ops.name_scope(name, values=var_list):
    names = constant_op.constant([variable.op.name for variable in var_list], dtypes.string)
    if not var_list:
      return names
    initialized = array_ops.stack([is_variable_initialized(variable) for variable in var_list])
    return array_ops.boolean_mask(names, math_ops.logical_not(initialized))
