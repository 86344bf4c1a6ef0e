"""Looking into checkpoints, waiting for them, and initialising variables from them."""

import os
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from tensorflow.python.framework import ops, tensor_shape
from tensorflow.python.lib.io import file_io
from tensorflow.python.lib.io.handles import Path
from tensorflow.python.ops import gen_io_ops, variable_store
from tensorflow.python.ops.variable_base import Variable
from tensorflow.python.training import checkpoint_management
from tensorflow.python.training.py_checkpoint_reader import CheckpointReader
from tensorflow.python.training.saving import saveable_object_util
from tensorflow.python.util.tf_export import tf_export


def _get_checkpoint_filename(ckpt_dir_or_file: Path) -> str:
  path = os.fsdecode(ckpt_dir_or_file)
  if not file_io.is_directory(path) or checkpoint_management.checkpoint_exists(path):
    return path
  latest = checkpoint_management.latest_checkpoint(path)
  if latest is None:
    raise ValueError(f"Couldn't find 'checkpoint' file or checkpoints in given directory {path}")
  return latest


@tf_export("train.load_checkpoint")
def load_checkpoint(ckpt_dir_or_file: Path) -> CheckpointReader:
  """Opens a checkpoint, or the latest in a folder."""
  return CheckpointReader(_get_checkpoint_filename(ckpt_dir_or_file))


@tf_export("train.load_variable")
def load_variable(ckpt_dir_or_file: Path, name: str) -> Any:
  """Returns the value of one tensor of a checkpoint."""
  return load_checkpoint(ckpt_dir_or_file).get_tensor(name.removesuffix(":0"))


@tf_export("train.list_variables")
def list_variables(ckpt_dir_or_file: Path) -> list[tuple[str, list[int]]]:
  """Returns the name and shape of each tensor of a checkpoint, sorted."""
  return sorted(load_checkpoint(ckpt_dir_or_file).get_variable_to_shape_map().items())


def wait_for_new_checkpoint(
  checkpoint_dir: Path,
  last_checkpoint: str | None = None,
  seconds_to_sleep: float = 1,
  timeout: float | None = None,
) -> str | None:
  """Returns the latest checkpoint once it is not `last_checkpoint`, or None after `timeout`."""
  deadline = float("inf") if timeout is None else time.time() + timeout
  while (path := checkpoint_management.latest_checkpoint(checkpoint_dir)) in (
    None,
    last_checkpoint,
  ):
    if time.time() + seconds_to_sleep > deadline:
      return None
    time.sleep(seconds_to_sleep)
  return path


@tf_export("train.checkpoints_iterator")
def checkpoints_iterator(
  checkpoint_dir: Path,
  min_interval_secs: float = 0,
  timeout: float | None = None,
  timeout_fn: Callable[[], bool] | None = None,
) -> Iterator[str]:
  """Yields a folder's latest checkpoint whenever it has changed.

  It ends when none comes for `timeout` seconds, unless `timeout_fn()` is then false.
  """
  last = None
  while True:
    path = wait_for_new_checkpoint(checkpoint_dir, last, timeout=timeout)
    if path is None:
      if timeout_fn is None or timeout_fn():
        return
      continue
    last, start = path, time.time()
    yield path
    time.sleep(max(0, start + min_interval_secs - time.time()))


def set_initial_value(variable: Variable, value: ops.Tensor) -> None:
  """Makes the variable's initializer assign `value` instead."""
  value.set_shape(variable.shape)
  (saveable,) = saveable_object_util.saveable_objects_for_op(variable, "")
  update = saveable.restore([value], None)
  variable._initializer_op = update.op if isinstance(update, ops.Tensor) else update
  variable._initial_value = value


def _stored_variables() -> dict[str, list[Variable]]:
  """Returns what `get_variable` has made: each variable, or its parts, by name."""
  named: dict[str, list[Variable]] = {}
  for name, variable in variable_store.default_store()._vars.items():
    info = variable._save_slice_info
    named.setdefault(name if info is None else info.full_name, []).append(variable)
  return named


def _assignments(key: str, target: Any, stored: Any) -> Iterator[tuple[str, list[Variable]]]:
  if not isinstance(target, str):
    yield key, [target] if isinstance(target, Variable) else list(target)
  elif target in stored:
    yield key, stored[target]
  elif not key.endswith("/"):
    raise ValueError(
      f"Assignment map with scope only name {target} should map to scope only {key}. Should be "
      "'scope/': 'other_scope/'. If a variable is meant, get_variable has made none of that name."
    )
  else:
    scope = target[: target.rfind("/") + 1].lstrip("/")
    for name in sorted(stored):
      if name.startswith(scope):
        yield key.lstrip("/") + name.removeprefix(scope), stored[name]


@tf_export("train.init_from_checkpoint")
def init_from_checkpoint(ckpt_dir_or_file: Path, assignment_map: Mapping[str, Any]) -> None:
  """Makes the initializers of some variables read a checkpoint.

  Args:
    ckpt_dir_or_file: A checkpoint, or a folder for its latest.
    assignment_map: From a name in the checkpoint to a variable, the parts of one, or the name of
      one that `get_variable` made; or from a scope, as "old/" or "/", to a scope of such variables.
  """
  path = _get_checkpoint_filename(ckpt_dir_or_file)
  shapes = CheckpointReader(path).get_variable_to_shape_map()
  stored = _stored_variables()
  for source, target in sorted(assignment_map.items()):
    for key, parts in _assignments(source, target, stored):
      if key not in shapes:
        raise ValueError(f"Tensor {key} is not found in {path} checkpoint, for {parts[0].name}")
      for variable in parts:
        info = variable._save_slice_info
        # A single part can also be given a whole tensor of its own shape.
        if info is not None and variable is target and variable.shape == shapes[key]:
          info = None
        shape = variable.shape if info is None else tensor_shape.as_shape(info.full_shape)
        if not shape.is_compatible_with(shapes[key]):
          raise ValueError(
            f"Shape of variable {variable.name} ({shape}) doesn't match with shape of tensor {key} "
            f"({shapes[key]}) from checkpoint reader."
          )
        with variable.graph.as_default(), ops.init_scope():
          with ops.device(saveable_object_util.set_cpu0(variable.device)):
            arguments = [key], [info.spec if info else ""], [variable.dtype.base_dtype]
            (value,) = gen_io_ops.restore_v2(path, *arguments, name="checkpoint_initializer")
          set_initial_value(variable, value)
