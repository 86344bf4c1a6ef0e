"""The settings of sessions that are given no config. They affect only later sessions."""

import functools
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
