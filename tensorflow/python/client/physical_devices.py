"""The machine's devices, and which of them serve the sessions that are given no config."""

from collections.abc import Iterable
from typing import NamedTuple

from tensorflow.python.client import default_config, device_lib
from tensorflow.python.util.tf_export import tf_export


class PhysicalDevice(NamedTuple):
  name: str  # Such as "/physical_device:GPU:0".
  device_type: str


class LogicalDevice(NamedTuple):
  name: str  # As `tf.device` takes it.
  device_type: str


_hidden: set[PhysicalDevice] = set()
_growing: set[PhysicalDevice] = set()


@tf_export("config.experimental.list_physical_devices")
def list_physical_devices(device_type: str | None = None) -> list[PhysicalDevice]:
  """Returns the devices that this process could use: all, or those of type "CPU" or "GPU"."""
  return [
    PhysicalDevice(device.name.replace("/device:", "/physical_device:"), device.device_type)
    for device in device_lib.list_local_devices()
    if device_type in (None, device.device_type)
  ]


@tf_export("config.experimental.get_visible_devices")
def get_visible_devices(device_type: str | None = None) -> list[PhysicalDevice]:
  """Returns the physical devices that `set_visible_devices` has not hidden."""
  return [device for device in list_physical_devices(device_type) if device not in _hidden]


@tf_export("config.experimental.list_logical_devices")
def list_logical_devices(device_type: str | None = None) -> list[LogicalDevice]:
  """Returns the visible devices under the names that a session gives them."""
  kinds = [device.device_type for device in get_visible_devices(device_type)]
  return [
    LogicalDevice(f"/job:localhost/replica:0/task:0/device:{kind}:{kinds[:i].count(kind)}", kind)
    for i, kind in enumerate(kinds)
  ]


@tf_export("config.experimental_list_devices")
def list_device_names() -> list[str]:
  """Returns the names of the logical devices."""
  return [device.name for device in list_logical_devices()]


@tf_export("config.experimental.set_visible_devices")
def set_visible_devices(
  devices: PhysicalDevice | Iterable[PhysicalDevice], device_type: str | None = None
) -> None:
  """Hides the GPUs that are not among `devices`, unless `device_type` limits this to the CPU."""
  wanted = {devices} if isinstance(devices, PhysicalDevice) else set(devices)
  present = list_physical_devices(device_type)
  if unknown := wanted.difference(present):
    raise ValueError(f"Unrecognized device: {unknown.pop()!r} is not among {present}")
  if any(device.device_type == "CPU" and device not in wanted for device in present):
    raise ValueError("The CPU cannot be hidden. To choose among GPUs, pass device_type='GPU'.")
  if gpus := [device for device in present if device.device_type == "GPU"]:
    _hidden.clear()
    _hidden.update(gpu for gpu in gpus if gpu not in wanted)
    numbers = [str(number) for number, gpu in enumerate(gpus) if gpu in wanted]
    default_config.config().gpu_options.visible_device_list = ",".join(numbers)
    default_config.config().device_count["GPU"] = len(numbers)


def _check_gpu(device: PhysicalDevice) -> None:
  if device not in list_physical_devices("GPU"):
    raise ValueError(f"Memory growth applies only to a physical GPU, not to {device!r}")


@tf_export("config.experimental.set_memory_growth")
def set_memory_growth(device: PhysicalDevice, enable: bool) -> None:
  """Makes a GPU's memory be taken as it is needed. While that holds for one, it does for all."""
  _check_gpu(device)
  (_growing.add if enable else _growing.discard)(device)
  default_config.config().gpu_options.allow_growth = bool(_growing)


@tf_export("config.experimental.get_memory_growth")
def get_memory_growth(device: PhysicalDevice) -> bool:
  """Returns what `set_memory_growth` was last given for a GPU; at first, False."""
  _check_gpu(device)
  return device in _growing
