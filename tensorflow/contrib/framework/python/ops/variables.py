"""Making and finding variables. Model variables are those that a trained model needs."""

import functools
import itertools
import re
from collections.abc import Iterable
from typing import Any

import tensorflow as tf
from tensorflow.contrib.framework.python.ops.arg_scope import add_arg_scope
from tensorflow.contrib.framework.python.ops.restoring import *  # noqa: F403  Also imported from here.
from tensorflow.python.keras.utils.generic_utils import arguments_of
from tensorflow.python.training.training_util import (
  assert_global_step,
  create_global_step,
  get_global_step,
  get_or_create_global_step,
)

__all__ = [
  "VariableDeviceChooser",
  "add_model_variable",
  "assert_global_step",
  "assert_or_get_global_step",
  "create_global_step",
  "filter_variables",
  "get_global_step",
  "get_local_variables",
  "get_model_variables",
  "get_or_create_global_step",
  "get_trainable_variables",
  "get_unique_variable",
  "get_variables",
  "get_variables_by_name",
  "get_variables_by_suffix",
  "get_variables_to_restore",
  "global_variable",
  "local_variable",
  "model_variable",
  "variable",
  "zero_initializer",
]


@add_arg_scope
def variable(
  name: str,
  shape: Any = None,
  dtype: Any = None,
  initializer: Any = None,
  regularizer: Any = None,
  trainable: bool = True,
  collections: Any = None,
  caching_device: Any = None,
  device: Any = None,
  partitioner: Any = None,
  custom_getter: Any = None,
  use_resource: bool | None = None,
  synchronization: Any = tf.VariableSynchronization.AUTO,
  aggregation: Any = tf.VariableAggregation.NONE,
) -> Any:
  """Calls `tf.get_variable`, or else `custom_getter`, on `device`."""
  options = arguments_of(locals())
  del options["name"], options["device"], options["custom_getter"]
  if collections is not None:
    options["collections"] = list(dict.fromkeys(collections))
  getter = tf.get_variable
  if custom_getter is not None:
    getter = functools.partial(custom_getter, reuse=tf.get_variable_scope().reuse)
  with tf.device(device or ""):
    return getter(name, **options)


@add_arg_scope
def model_variable(
  name: str,
  shape: Any = None,
  dtype: Any = tf.float32,
  initializer: Any = None,
  regularizer: Any = None,
  trainable: bool = True,
  collections: Any = None,
  caching_device: Any = None,
  device: Any = None,
  partitioner: Any = None,
  custom_getter: Any = None,
  use_resource: bool | None = None,
  synchronization: Any = tf.VariableSynchronization.AUTO,
  aggregation: Any = tf.VariableAggregation.NONE,
) -> Any:
  """Like `variable`, and also in the global and the model variables."""
  collections = [*(collections or ()), tf.GraphKeys.GLOBAL_VARIABLES, tf.GraphKeys.MODEL_VARIABLES]
  return variable(**arguments_of(locals()))


def local_variable(
  initial_value: Any,
  validate_shape: bool = True,
  name: str | None = None,
  use_resource: bool | None = None,
) -> Any:
  """Makes an untrainable variable that checkpoints leave out."""
  return tf.Variable(
    **arguments_of(locals()), trainable=False, collections=[tf.GraphKeys.LOCAL_VARIABLES]
  )


def global_variable(
  initial_value: Any,
  validate_shape: bool = True,
  name: str | None = None,
  use_resource: bool | None = None,
) -> Any:
  """Makes an untrainable variable that checkpoints hold."""
  return tf.Variable(**arguments_of(locals()), trainable=False)


def zero_initializer(ref: Any, use_locking: bool = True, name: str = "zero_initializer") -> Any:
  """Returns a tensor that fills an uninitialized variable with zeros, and fails on any other."""
  with tf.name_scope(name):
    fresh = tf.logical_not(tf.is_variable_initialized(ref))
    with tf.control_dependencies([tf.Assert(fresh, [f"{ref.op.name} is already initialized"])]):
      return tf.assign(ref, tf.zeros(ref.shape, ref.dtype.base_dtype), use_locking=use_locking)


def assert_or_get_global_step(graph: Any = None, global_step_tensor: Any = None) -> Any:
  """Returns `global_step_tensor` once it is checked, or else the graph's global step."""
  if global_step_tensor is None:
    return get_global_step(graph)
  assert_global_step(global_step_tensor)
  return global_step_tensor


def add_model_variable(var: Any) -> None:
  """Counts `var` among the model variables."""
  if var not in tf.model_variables():
    tf.add_to_collection(tf.GraphKeys.MODEL_VARIABLES, var)


def get_variables(
  scope: Any = None, suffix: str | None = None, collection: str = tf.GraphKeys.GLOBAL_VARIABLES
) -> list[Any]:
  """Returns the variables whose names start and end with these regular expressions."""
  pattern = scope.name if isinstance(scope, tf.VariableScope) else scope
  if suffix is not None:
    pattern = f"{pattern or ''}.*{suffix}{'' if ':' in suffix else ':'}"
  return tf.get_collection(collection, pattern)


def get_model_variables(scope: Any = None, suffix: str | None = None) -> list[Any]:
  """Like `get_variables`, among the model variables."""
  return get_variables(scope, suffix, tf.GraphKeys.MODEL_VARIABLES)


def get_local_variables(scope: Any = None, suffix: str | None = None) -> list[Any]:
  """Like `get_variables`, among the local variables."""
  return get_variables(scope, suffix, tf.GraphKeys.LOCAL_VARIABLES)


def get_trainable_variables(scope: Any = None, suffix: str | None = None) -> list[Any]:
  """Like `get_variables`, among the trainable variables."""
  return get_variables(scope, suffix, tf.GraphKeys.TRAINABLE_VARIABLES)


def get_variables_by_suffix(suffix: str, scope: Any = None) -> list[Any]:
  """Returns the global variables whose names end with `suffix`."""
  return get_variables(scope, suffix)


def get_variables_by_name(given_name: str, scope: Any = None) -> list[Any]:
  """Returns the global variables that have this name within their scopes."""
  return get_variables(scope, f"(/|^){given_name}")


def get_unique_variable(var_op_name: str) -> Any:
  """Returns the global variable that has exactly this name."""
  for candidate in tf.global_variables():
    if candidate.op.name == var_op_name:
      return candidate
  raise ValueError(f"Couldn't find variable {var_op_name}")


def get_variables_to_restore(include: Any = None, exclude: Any = None) -> list[Any]:
  """Returns the global variables of the scopes in `include`, but not of those in `exclude`."""
  for name, scopes in ("include", include), ("exclude", exclude):
    if not isinstance(scopes, list | tuple | None):
      raise TypeError(f"{name} is provided but is not a list or a tuple: {scopes!r}")
  unwanted = {v for scope in exclude or () for v in get_variables(scope)}
  include = [None] if include is None else include
  return [v for scope in include for v in get_variables(scope) if v not in unwanted]


def filter_variables(
  var_list: Iterable[Any],
  include_patterns: Any = None,
  exclude_patterns: Any = None,
  reg_search: bool = True,
) -> list[Any]:
  """Filters by regular expressions, which match anywhere in a name if `reg_search`."""
  find = re.search if reg_search else re.match
  return [
    v
    for v in var_list
    if (include_patterns is None or any(find(pattern, v.name) for pattern in include_patterns))
    and not any(find(pattern, v.name) for pattern in exclude_patterns or ())
  ]


class VariableDeviceChooser:
  """A device function that deals variables to `num_tasks` parameter servers in turn."""

  def __init__(
    self,
    num_tasks: int = 0,
    job_name: str = "ps",
    device_type: str = "CPU",
    device_index: int = 0,
    replica: int | None = None,
  ) -> None:
    self._job, self._tasks = job_name if num_tasks else None, itertools.cycle(range(num_tasks))
    self._device = {"replica": replica, "device_type": device_type, "device_index": device_index}

  def __call__(self, op: Any) -> str:
    return tf.DeviceSpec(job=self._job, task=next(self._tasks, None), **self._device).to_string()
