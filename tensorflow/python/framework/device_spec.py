"""DeviceSpec, under another module path that programs import it from."""

from tensorflow.python.framework.device import DeviceSpec as DeviceSpecV1

__all__ = ["DeviceSpecV1"]
