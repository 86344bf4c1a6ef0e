import types

import pytest

import tensorflow as tf
from tensorflow.python.client import default_config, device_lib, physical_devices

config = tf.config.experimental


@pytest.fixture
def gpus(monkeypatch):
  names = "CPU:0", "GPU:0", "GPU:1"
  devices = [types.SimpleNamespace(name=f"/device:{x}", device_type=x[:3]) for x in names]
  monkeypatch.setattr(device_lib, "list_local_devices", lambda: devices)
  monkeypatch.setattr(physical_devices, "_hidden", set())
  monkeypatch.setattr(physical_devices, "_growing", set())
  yield config.list_physical_devices("GPU")
  default_config.config().Clear()


def test_the_cpu():
  (cpu,) = config.list_physical_devices("CPU")
  assert cpu.name == "/physical_device:CPU:0"
  with tf.Session() as sess:
    assert config.list_logical_devices("CPU")[0].name == sess.list_devices()[0].name
    assert tf.config.experimental_list_devices()[0] == sess.list_devices()[0].name
  with pytest.raises(ValueError, match="only to a physical GPU"):
    config.set_memory_growth(cpu, True)


def test_visible_devices(gpus):
  config.set_visible_devices(gpus[1], "GPU")
  assert config.get_visible_devices("GPU") == gpus[1:]
  assert [device.name[-5:] for device in config.list_logical_devices()] == ["CPU:0", "GPU:0"]
  assert default_config.config().gpu_options.visible_device_list == "1"
  config.set_visible_devices([], "GPU")
  assert tf.ConfigProto.FromString(default_config.serialized()).device_count == {"GPU": 0}
  with pytest.raises(ValueError, match="CPU cannot be hidden"):
    config.set_visible_devices(gpus)
  with pytest.raises(ValueError, match="Unrecognized"):
    config.set_visible_devices(gpus, "CPU")


def test_memory_growth(gpus):
  config.set_memory_growth(gpus[0], True)
  assert list(map(config.get_memory_growth, gpus)) == [True, False]
  assert default_config.config().gpu_options.allow_growth
  config.set_memory_growth(gpus[0], False)
  assert not default_config.config().gpu_options.allow_growth
