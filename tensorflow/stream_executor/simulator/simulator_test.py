"""The GPU back end, on simulated GPUs. A process finds its GPUs once, so each test starts one."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tensorflow.stream_executor.simulator import harness

_PRELUDE = """
import numpy as np, tensorflow as tf
from tensorflow.stream_executor.simulator.harness import count
from tensorflow.tools.gpu_check import layers
from tensorflow.tools.gpu_check.comparison import *
"""


def _python(*arguments, variables=None, **settings):
  environment = harness.environment(**settings) | (variables or {})
  command = [sys.executable, *map(str, arguments)]
  return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=900)


def _run(program, **settings):
  result = _python("-c", _PRELUDE + program, **settings)
  assert result.returncode == 0, result.stderr
  return result


def test_runtime_cases():
  result = _python("-m", "pytest", Path(__file__).with_name("runtime_cases.py"), gpus=2)
  assert result.returncode == 0, result.stdout + result.stderr


def test_the_host_faults_on_touching_device_memory():
  program = """
import ctypes, os
driver = ctypes.CDLL(os.environ["HEADRACE_CUDA_PATH"] + "/libcuda.so.1")
context, address = ctypes.c_void_p(), ctypes.c_void_p()
driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
driver.cuCtxSetCurrent(context)
assert driver.cuMemAlloc_v2(ctypes.byref(address), ctypes.c_size_t(8)) == 0
ctypes.string_at(address, 1)
"""
  assert _python("-c", program).returncode == -signal.SIGSEGV


_ASK_FOR_A_GPU = """
print(tf.Session().run(tf.constant(1) + 1))
with tf.device("/gpu:0"):
  y = tf.constant(1.0) + 2
try:
  tf.Session().run(y)
except tf.errors.InvalidArgumentError as error:
  print(error.message)
for _ in range(2):
  assert tf.Session(config=tf.ConfigProto(allow_soft_placement=True)).run(y) == 3
assert not tf.test.is_gpu_available()
"""


def _folder_without(missing, folder):
  for name in set(harness.LIBRARIES) - {missing}:
    (folder / name).symlink_to(harness.library_folder() / name)
  return {"HEADRACE_CUDA_PATH": str(folder)}


@pytest.mark.parametrize("missing", harness.LIBRARIES[1:4])
def test_a_missing_library_is_named_in_one_line(missing, tmp_path):
  result = _run(_ASK_FOR_A_GPU, variables=_folder_without(missing, tmp_path))
  (line,) = result.stderr.splitlines()
  assert f"({missing}) could not be loaded" in line
  assert result.stdout.startswith("2\n") and line in result.stdout


def test_a_library_that_lacks_a_function_is_too_old(tmp_path):
  variables = _folder_without("libcudnn.so.9", tmp_path)
  (tmp_path / "libcudnn.so.9").symlink_to(Path(sys.prefix) / "lib/libz.so.1")
  assert "cuDNN 9 is too old" in _run(_ASK_FOR_A_GPU, variables=variables).stderr


def test_an_old_driver_is_named():
  assert "it is for CUDA 11.4" in _run(_ASK_FOR_A_GPU, driver=11040).stderr


def test_a_machine_without_a_gpu_is_silent(tmp_path):
  no_driver = _run(_ASK_FOR_A_GPU, variables=_folder_without("libcuda.so.1", tmp_path))
  assert "libcuda.so.1" in no_driver.stdout and not no_driver.stderr
  no_device = _run(_ASK_FOR_A_GPU, gpus=0)
  assert "shows no GPU" in no_device.stdout and not no_device.stderr


def test_work_on_the_cpu_makes_no_context():
  _run("""
with tf.device("/cpu:0"):
  assert tf.test.is_gpu_available() and tf.Session().run(tf.constant(1.0) + 1) == 2
assert count("contexts") == 0
""")


def test_a_forked_child_uses_the_cpu():
  _run("""
import os
y = tf.Variable(1.0) + 1
def run():
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    return set(placement(sess, y).values())
assert run() == {"GPU:0"}
if os.fork() == 0:
  os._exit(run() != {"CPU:0"})
assert os.wait()[1] == 0
""")


_LAYERS = """
def build():
  x = tf.nn.conv2d(tf.Variable(random(1, 4, 4, 2)), random(3, 3, 2, 2), [1] * 4, "SAME")
  return tf.matmul(tf.reshape(x, [4, 8]), random(8, 2))
"""


def test_tf32_is_used_on_request():
  program = _LAYERS + "assert_like_cpu(build)\nprint(count('tf32'))"
  assert _run(program).stdout == "0\n"
  assert _run(program, variables={"HEADRACE_TF32": "1"}).stdout == "4\n"


@pytest.mark.parametrize(
  "settings",
  [
    {"refuses_graphs": 1, "refuses_nhwc": 1, "workspace_kb": 1 << 20, "memory_mb": 512},
    {"variables": {"HEADRACE_CUDA_GRAPHS": "0"}},
  ],
)
def test_work_goes_on_without_graphs_channels_last_or_a_workspace(settings):
  _run(_LAYERS + "assert_like_cpu(build, 8)\nassert not count('graph_launches')", **settings)


@pytest.mark.parametrize(("setting", "is_timed"), [("1", True), ("0", False)])
def test_routes_are_found_once_and_timed_unless_that_is_off(setting, is_timed):
  program = (
    _LAYERS
    + f"""
assert_like_cpu(build, 1)
assert count("convolutions") == 2
assert_like_cpu(build, 1)
assert (count("convolutions") > 4) == {is_timed}
assert count("algorithm_searches") == 2  # One for each layout.
assert bool(count("real_descriptors")) == {bool(harness.toolkit())}
"""
  )
  _run(program, variables={"TF_CUDNN_USE_AUTOTUNE": setting})


def test_convolutions_as_products_of_patches():
  program = """
for seed in 2, 8, 16, 18, 26, 32, 34, 40, 42, 48, 50, 56, 58:
  try:
    layers.convolution(seed)
    print("ok")
  except tf.errors.InternalError as error:  # Groups need cuDNN.
    assert "cudnnConvolution" in error.message
assert not count("convolutions")
"""
  assert _run(program, refuses_nhwc=1, refuses_nchw=1).stdout.count("ok") == 7


def test_the_nodes_of_a_graph_may_overtake_one_another():
  _run("layers.residual_network()\nassert count('overtakings') > 100")


def test_each_tensor_can_have_an_allocation_of_its_own():
  program = """
v = tf.Variable(random(5))
with tf.Session() as sess:
  sess.run(v.initializer)
  np.testing.assert_array_equal(sess.run(v * 2), random(5) * 2)
  assert 0 < count("device_bytes") <= 4 * 4096
"""
  _run(program, variables={"TF_GPU_ALLOCATOR": "cuda_malloc"})


def test_kernels_are_kept_on_disk_and_a_damaged_one_is_made_again(tmp_path):
  program = _LAYERS + "assert_like_cpu(build)\nprint(count('compilations'))"
  settings = {"variables": {"HEADRACE_CACHE": str(tmp_path)}, "toolkit": None}
  assert [_run(program, **settings).stdout for _ in range(2)] == ["2\n", "0\n"]
  kernel = next((tmp_path / "kernels").iterdir())
  kernel.write_bytes(kernel.read_bytes()[:100])
  assert _run(program, **settings).stdout == "1\n"


def test_the_debugger_and_the_profiler_see_a_gpus_tensors(tmp_path):
  program = f"""
from tensorflow.python import debug as tf_debug
with tf.device("/gpu:0"):
  y = tf.log(tf.Variable([0.0, 1.0]), name="y")
sess = tf_debug.DumpingDebugWrapperSession(tf.Session(), {str(tmp_path)!r})
sess.run(tf.global_variables_initializer())
metadata = tf.RunMetadata()
sess.run(y, None, tf.RunOptions(trace_level=tf.RunOptions.FULL_TRACE), metadata)
report = tf.profiler.profile(run_meta=metadata, options={{"output": "none"}})
print(report.total_accelerator_exec_micros > 0)
tf.headrace.check_numerics()
try:
  sess.run(y)
except tf.errors.InvalidArgumentError as error:
  print(error.op.name)
"""
  assert _run(program).stdout.split() == ["True", "y"]
  assert list(tmp_path.glob("*/*GPU_0/y_0_DebugIdentity_*"))
