"""Whether sessions that are given no config print where each op runs."""

from tensorflow.python.util.tf_export import tf_export

_LOGGING_CONFIG = b"\x40\x01"  # ConfigProto(log_device_placement=True), without loading protobuf.

_enabled = False


@tf_export("debugging.set_log_device_placement")
def set_log_device_placement(enabled: bool) -> None:
  """Sets `log_device_placement` for later sessions that are given no config."""
  global _enabled
  _enabled = bool(enabled)


@tf_export("debugging.get_log_device_placement")
def get_log_device_placement() -> bool:
  """Returns what `set_log_device_placement` was last given; at first, False."""
  return _enabled


def serialized_config() -> bytes:
  return _LOGGING_CONFIG if _enabled else b""
