"""Giving variables values from checkpoints or arrays, as fine-tuning needs."""

import collections
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

import tensorflow as tf

__all__ = [
  "assign_from_checkpoint",
  "assign_from_checkpoint_fn",
  "assign_from_values",
  "assign_from_values_fn",
  "get_variable_full_name",
]

Assignment = tuple[Any, dict[Any, Any]]  # An op, and what to feed it.


def get_variable_full_name(var: Any) -> str:
  """Returns the name under which checkpoints hold `var`, or the whole that it is a part of."""
  return var._save_slice_info.full_name if var._save_slice_info else var.op.name


def _assignment(values: Mapping[Any, Any]) -> Assignment:
  updates, feeds = [], {}
  for var, value in values.items():
    fed = tf.placeholder(var.dtype.base_dtype, var.shape, name=f"placeholder/{var.op.name}")
    updates.append(var.assign(fed))
    feeds[fed] = np.reshape(value, var.shape.as_list())
  return tf.group(*updates), feeds


def assign_from_values(var_names_to_values: Mapping[str, Any]) -> Assignment:
  """Returns an op that sets the named variables, and the feeds to run it with."""
  by_name = {name: v for v in tf.global_variables() for name in (v.name, v.op.name)}
  for name in var_names_to_values.keys() - by_name.keys():
    raise ValueError(f"Variable {name} was not found")
  return _assignment({by_name[name]: value for name, value in var_names_to_values.items()})


def assign_from_values_fn(var_names_to_values: Mapping[str, Any]) -> Callable[[Any], Any]:
  """Returns a function that sets the named variables in a session."""
  assign, feeds = assign_from_values(var_names_to_values)
  return lambda session: session.run(assign, feeds)


def _by_checkpoint_name(var_list: Any) -> dict[str, Any]:
  if isinstance(var_list, Mapping):
    return dict(var_list)
  groups = collections.defaultdict(list)
  for var in var_list:
    groups[get_variable_full_name(var)].append(var)
  return {name: parts if parts[0]._save_slice_info else parts[0] for name, parts in groups.items()}


def _present(reader: Any, variables: dict[str, Any]) -> dict[str, Any]:
  for name in variables:
    if not reader.has_tensor(name):
      tf.logging.warning("Checkpoint is missing variable [%s]", name)
  return {name: var for name, var in variables.items() if reader.has_tensor(name)}


def assign_from_checkpoint(
  model_path: str, var_list: Any, ignore_missing_vars: bool = False
) -> Assignment:
  """Reads a checkpoint now; returns an op that sets the variables, and the feeds to run it with.

  `var_list` lists variables, or maps names in the checkpoint to them.
  """
  reader, variables = tf.train.NewCheckpointReader(model_path), _by_checkpoint_name(var_list)
  values = {}
  for name, parts in (_present(reader, variables) if ignore_missing_vars else variables).items():
    if not reader.has_tensor(name):
      raise ValueError(f"Checkpoint is missing variable [{name}]")
    whole = np.asarray(reader.get_tensor(name))
    for var in [parts] if isinstance(parts, tf.Variable) else parts:
      value = whole
      if part := var._save_slice_info:
        value = whole[tuple(slice(at, at + n) for at, n in zip(part.var_offset, part.var_shape))]
      if not var.shape.is_compatible_with(value.shape):
        raise ValueError(
          f"Total size of new array must be unchanged for {name}: the checkpoint has the shape "
          f"{value.shape}, and the variable {var.shape}"
        )
      values[var] = value
  return _assignment(values)


def assign_from_checkpoint_fn(
  model_path: str, var_list: Any, ignore_missing_vars: bool = False, reshape_variables: bool = False
) -> Callable[[Any], None] | None:
  """Returns a function that restores the variables in a session; None if all are missing."""
  if not var_list:
    raise ValueError("var_list cannot be empty")
  if ignore_missing_vars:
    var_list = _present(tf.train.NewCheckpointReader(model_path), _by_checkpoint_name(var_list))
    if not var_list:
      return None
  saver = tf.train.Saver(var_list, reshape=reshape_variables)
  return lambda session: saver.restore(session, model_path)
