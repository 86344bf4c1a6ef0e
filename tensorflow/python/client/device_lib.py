"""The devices of this process."""

from typing import Any

from tensorflow.core.framework import device_attributes_pb2
from tensorflow.python.client import session
from tensorflow.python.framework import ops


def list_local_devices(session_config: Any = None) -> list[Any]:
  """Returns the `DeviceAttributes` of each device that a local session would have."""
  with session.Session(graph=ops.Graph(), config=session_config) as sess:
    devices = sess.list_devices()
  return [
    device_attributes_pb2.DeviceAttributes(
      name=device.name[device.name.index("/device:") :],
      device_type=device.device_type,
      memory_limit=device.memory_limit_bytes,
      locality={},
      incarnation=device.incarnation,
    )
    for device in devices
  ]
