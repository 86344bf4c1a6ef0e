"""Device names, whole or partial, such as "/job:worker/task:0/device:GPU:1"."""

import functools
from collections.abc import Callable
from typing import Any

from tensorflow.python.util.tf_export import tf_export

_SHORT_TYPES = ("CPU", "GPU")  # These may be written in either case, and without "device:".


def _parse(spec: str) -> dict[str, Any]:
  fields: dict[str, Any] = {}
  for part in filter(None, spec.split("/")):
    match part.split(":"):
      case ["job" | "replica" | "task" as key, value]:
        fields[key] = None if value == "*" else value
        continue
      case ["device", kind, *index] if len(index) <= 1:
        pass
      case [kind, *index] if len(index) <= 1 and kind.upper() in _SHORT_TYPES:
        kind = kind.upper()
      case [key, *_]:
        raise ValueError(f"Unknown attribute: '{key}' in '{spec}'")
    if "device_type" in fields:
      raise ValueError(f"Cannot specify multiple device types: {spec}")
    fields["device_type"] = kind
    fields["device_index"] = None if index in ([], ["*"]) else index[0]
  return fields


@tf_export("DeviceSpec")
class DeviceSpec:
  """The parts of a device's name. A part that is None is left open."""

  def __init__(
    self,
    job: str | None = None,
    replica: int | None = None,
    task: int | None = None,
    device_type: str | None = None,
    device_index: int | None = None,
  ) -> None:
    self.job = None if job is None else str(job)
    self.replica = None if replica is None else int(replica)
    self.task = None if task is None else int(task)
    self.device_type = device_type.upper() if device_type in ("cpu", "gpu") else device_type
    self.device_index = None if device_index is None else int(device_index)

  @classmethod
  def from_string(cls, spec: str) -> "DeviceSpec":
    """Parses a name; raises ValueError if it is malformed."""
    return cls(**_parse(spec or ""))

  def parse_from_string(self, spec: str) -> "DeviceSpec":
    """Replaces every part with those of `spec`, and returns this object."""
    vars(self).update(vars(self.from_string(spec)))
    return self

  def merge_from(self, dev: "DeviceSpec") -> None:
    """Takes over the parts that `dev` specifies."""
    vars(self).update({part: value for part, value in vars(dev).items() if value is not None})

  def make_merged_spec(self, dev: "DeviceSpec") -> "DeviceSpec":
    """Returns a copy with the parts that `dev` specifies."""
    merged = self.replace()
    merged.merge_from(dev)
    return merged

  def replace(self, **kwargs: Any) -> "DeviceSpec":
    """Returns a copy with the given parts."""
    return DeviceSpec(**(vars(self) | kwargs))

  def to_string(self) -> str:
    """Returns the name in its canonical form."""
    parts = {"job": self.job, "replica": self.replica, "task": self.task}
    if self.device_type is not None:
      index = "*" if self.device_index is None else self.device_index
      parts["device"] = f"{self.device_type}:{index}"
    return "".join(f"/{key}:{value}" for key, value in parts.items() if value is not None)

  def __eq__(self, other: object) -> bool:
    return isinstance(other, DeviceSpec) and self.to_string() == other.to_string()

  def __hash__(self) -> int:
    return hash(self.to_string())


def as_string(device: str | DeviceSpec | None) -> str:
  """Returns a name as it was written."""
  return device.to_string() if isinstance(device, DeviceSpec) else device or ""


def canonical_name(device: str | DeviceSpec | None) -> str:
  """Returns a name in its canonical form: "/cpu:0" becomes "/device:CPU:0"."""
  return merge_names(as_string(device), "")


def check_valid(spec: str) -> None:
  """Raises ValueError if `spec` is malformed."""
  DeviceSpec.from_string(spec)


@functools.lru_cache(maxsize=1024)
def merge_names(outer: str, inner: str) -> str:
  """Returns `inner` in canonical form, its open parts filled from `outer`."""
  return DeviceSpec.from_string(outer).make_merged_spec(DeviceSpec.from_string(inner)).to_string()


def merge_device(spec: str | DeviceSpec | None) -> Callable[[Any], DeviceSpec]:
  """Returns a device function that fills the open parts of an op's device from `spec`."""
  outer = canonical_name(spec)
  return lambda op: DeviceSpec.from_string(merge_names(outer, op.device))
