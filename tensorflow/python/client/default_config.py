"""The settings of sessions that are given no config. They affect only later sessions."""

import functools
from collections.abc import Mapping
from typing import Any

from tensorflow.python.util.tf_export import tf_export


@functools.cache
def config() -> Any:
  """Returns the ConfigProto that holds them."""
  from tensorflow.core.protobuf import config_pb2

  return config_pb2.ConfigProto()


def serialized() -> bytes:
  """Returns `config`, without loading protobuf if nothing has asked for that yet."""
  return config().SerializeToString() if config.cache_info().currsize else b""


@tf_export("debugging.set_log_device_placement")
def set_log_device_placement(enabled: bool) -> None:
  """Sets `log_device_placement`."""
  config().log_device_placement = bool(enabled)


@tf_export("debugging.get_log_device_placement")
def get_log_device_placement() -> bool:
  """Returns what `set_log_device_placement` was last given; at first, False."""
  return config().log_device_placement


@tf_export("config.set_soft_device_placement")
def set_soft_device_placement(enabled: bool) -> None:
  """Sets `allow_soft_placement`."""
  config().allow_soft_placement = bool(enabled)


@tf_export("config.get_soft_device_placement")
def get_soft_device_placement() -> bool:
  """Returns what `set_soft_device_placement` was last given; at first, False."""
  return config().allow_soft_placement


@tf_export("config.threading.set_intra_op_parallelism_threads")
def set_intra_op_parallelism_threads(num_threads: int) -> None:
  """Sets `intra_op_parallelism_threads`."""
  config().intra_op_parallelism_threads = num_threads


@tf_export("config.threading.get_intra_op_parallelism_threads")
def get_intra_op_parallelism_threads() -> int:
  """Returns `intra_op_parallelism_threads`; at first 0, for one per core."""
  return config().intra_op_parallelism_threads


@tf_export("config.threading.set_inter_op_parallelism_threads")
def set_inter_op_parallelism_threads(num_threads: int) -> None:
  """Sets `inter_op_parallelism_threads`."""
  config().inter_op_parallelism_threads = num_threads


@tf_export("config.threading.get_inter_op_parallelism_threads")
def get_inter_op_parallelism_threads() -> int:
  """Returns `inter_op_parallelism_threads`; at first 0, for no limit."""
  return config().inter_op_parallelism_threads


@tf_export("config.optimizer.set_jit")
def set_jit(enabled: bool) -> None:
  """Sets `global_jit_level`. The compiler is on either way."""
  options = config().graph_options.optimizer_options
  options.global_jit_level = options.ON_1 if enabled else options.OFF


@tf_export("config.optimizer.get_jit")
def get_jit() -> bool:
  """Returns what `set_jit` was last given; at first, False."""
  return config().graph_options.optimizer_options.global_jit_level > 0


def _is_toggle(field: Any) -> bool:
  return field.enum_type is not None and field.enum_type.name == "Toggle"


@tf_export("config.optimizer.set_experimental_options")
def set_experimental_options(options: Mapping[str, Any]) -> None:
  """Sets the switches and numbers of `rewrite_options`, by name."""
  rewrites = config().graph_options.rewrite_options
  fields = rewrites.DESCRIPTOR.fields_by_name
  if unknown := options.keys() - fields.keys():
    raise ValueError(f"There is no option {min(unknown)!r}. There are: {', '.join(fields)}.")
  for name, value in options.items():
    if _is_toggle(fields[name]):
      value = rewrites.ON if value else rewrites.OFF
    setattr(rewrites, name, value)


@tf_export("config.optimizer.get_experimental_options")
def get_experimental_options() -> dict[str, Any]:
  """Returns what `set_experimental_options` has set."""
  rewrites = config().graph_options.rewrite_options
  return {"disable_model_pruning": False, "disable_meta_optimizer": False} | {
    field.name: value == rewrites.ON if _is_toggle(field) else value
    for field, value in rewrites.ListFields()
  }
