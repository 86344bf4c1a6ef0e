"""Placement, copies, control flow and memory, on two simulated GPUs. See simulator_test.py."""
# mypy: allow-untyped-defs

import gc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.client import device_lib
from tensorflow.python.framework import function
from tensorflow.stream_executor.simulator import harness
from tensorflow.stream_executor.simulator.harness import counting
from tensorflow.tools.gpu_check.comparison import assert_like_cpu, placement, random

MIB = 1 << 20


def session(**gpu_options):
  return tf.Session(config=tf.ConfigProto(gpu_options=tf.GPUOptions(**gpu_options)))


def stored(value):
  return tf.Variable(value) + 0


# ---- Devices and placement ----


def test_the_gpus_are_listed():
  devices = device_lib.list_local_devices()
  assert [d.name for d in devices] == ["/device:CPU:0", "/device:GPU:0", "/device:GPU:1"]
  assert devices[2].physical_device_desc == (
    "device: 1, name: Simulated GPU, pci bus id: 0000:01:00.0, compute capability: 9.0"
  )
  assert tf.test.is_built_with_cuda()
  assert tf.test.gpu_device_name() == "/device:GPU:0"
  assert tf.test.is_gpu_available(min_cuda_compute_capability=(8, 0))
  assert not tf.test.is_gpu_available(min_cuda_compute_capability=(10, 0))


def test_options_choose_among_gpus():
  (gpu,) = session(visible_device_list="1").list_devices()[1:]
  assert gpu.name.endswith("GPU:0") and gpu.physical_device_desc.startswith("device: 1,")
  for count in (0, 1):
    config = tf.ConfigProto(device_count={"GPU": count})
    assert len(tf.Session(config=config).list_devices()) == 1 + count


@pytest.mark.parametrize(
  ("options", "message"),
  [
    ({"visible_device_list": "0,2"}, "has '2'"),
    ({"visible_device_list": "1,1"}, "has 1 twice"),
    ({"per_process_gpu_memory_fraction": 1.5}, "is 1.5"),
    ({"experimental": {"use_unified_memory": True}}, "use_unified_memory is not supported"),
  ],
)
def test_bad_options_are_named(options, message):
  with pytest.raises(tf.errors.OpError, match=message):
    session(**options)


def test_ops_prefer_the_gpu_and_fall_back(capfd):
  x = tf.placeholder(tf.float32, [3, 3])
  inverse = tf.matrix_inverse(tf.matmul(x, x, name="square"), name="inverse")
  text = tf.string_join([tf.as_string(tf.abs(inverse, "abs")), tf.constant("!", name="mark")])
  with tf.Session(config=tf.ConfigProto(log_device_placement=True)) as sess:
    assert sess.run(text, {x: 2 * np.eye(3)})[0, 0] == b"0.250000!"
    where = placement(sess, text, {x: np.eye(3)})
  assert [where[name] for name in ("square", "inverse", "abs", "mark")] == ["GPU:0", "CPU:0"] * 2
  assert "square: (MatMul): /job:localhost/replica:0/task:0/device:GPU:0" in capfd.readouterr().out


@pytest.mark.parametrize(("is_soft", "device"), [(False, "GPU:1"), (True, "CPU:0")])
def test_a_cpu_kernel_serves_a_request_for_a_gpu(is_soft, device):
  with tf.device("/gpu:1"):
    y = tf.matrix_inverse(stored(2 * np.eye(2, dtype="f")), name="inverse")
  with tf.Session(config=tf.ConfigProto(allow_soft_placement=is_soft)) as sess:
    sess.run(tf.global_variables_initializer())
    np.testing.assert_array_equal(sess.run(y), np.eye(2) / 2)
    assert placement(sess, y)["inverse"] == device


def test_state_that_needs_the_cpu_is_refused_on_a_gpu():
  with tf.device("/gpu:0"):
    size = tf.FIFOQueue(1, tf.float32).size()
  with pytest.raises(tf.errors.InvalidArgumentError, match="Cannot assign a device"):
    tf.Session().run(size)
  assert tf.Session(config=tf.ConfigProto(allow_soft_placement=True)).run(size) == 0


def test_a_function_goes_where_its_body_can_run():
  double = function.Defun(tf.float32)(lambda x: x + x)
  script = function.Defun(tf.float32)(lambda x: tf.py_func(np.negative, [x], tf.float32))
  x = tf.placeholder(tf.float32)
  y = script(double(x, name="double"), name="script")
  with tf.Session() as sess:
    assert sess.run(y, {x: 2}) == -4
    where = placement(sess, y, {x: 2})
  assert (where["double"], where["script"]) == ("GPU:0", "CPU:0")


# ---- Copies ----


@pytest.mark.parametrize("size", [0, 1, 1000, 2 * MIB // 4, 19 * MIB // 4 + 3])
def test_feeds_and_fetches_survive_the_staging_ring(size):
  x = tf.placeholder(tf.int32, [None])
  v = tf.Variable(x, validate_shape=False)
  with tf.Session() as sess:
    for start in (0, 7):
      values = np.arange(start, start + size, dtype=np.int32)
      sess.run(v.initializer, {x: values})
      np.testing.assert_array_equal(sess.run(v), values)


def test_constants_and_shared_feeds_are_uploaded_once():
  x = tf.placeholder(tf.float32, [8, 8])
  y = tf.matmul(tf.matmul(x, random(8, 8)), x)
  with tf.Session() as sess:
    values = random(8, 8)
    sess.run(y, {x: values})
    values *= 2  # The same memory, with other contents.
    with counting("uploads", "downloads") as counts:
      result = sess.run(y, {x: values})
  np.testing.assert_allclose(result, values @ random(8, 8) @ values, atol=1e-3)
  assert counts == {"uploads": 1, "downloads": 1}


def test_shapes_and_counters_stay_on_the_host():
  v = tf.Variable(random(4, 6))
  rows = tf.placeholder(tf.int32, [])
  _, y = tf.while_loop(
    lambda i, x: i < rows * 3,
    lambda i, x: (i + 1, tf.reshape(x + 1, [rows, tf.size(x) // rows])),
    [0, v],
    [tf.TensorShape([]), tf.TensorShape(None)],
  )
  with tf.Session() as sess:
    sess.run(v.initializer)
    sess.run(y, {rows: 4})
    with counting("uploads", "downloads") as counts:
      np.testing.assert_allclose(sess.run(y, {rows: 4}), random(4, 6) + 12, rtol=1e-5)
  assert counts == {"uploads": 0, "downloads": 1}


def test_a_shape_on_the_device_is_read_afresh():
  shape = tf.Variable([2, 6])
  y = tf.reshape(stored(random(12)), shape) + 1
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for wanted in [(2, 6), (2, 6), (4, 3)]:
      shape.load(wanted, sess)
      np.testing.assert_array_equal(sess.run(y), random(12).reshape(wanted) + 1)


@pytest.mark.parametrize("home", ["/cpu:0", "/gpu:0"])
def test_towers_share_variables(home):
  def build():
    with tf.device(home):
      w = tf.Variable(random(8, 8))
    losses = []
    for tower in range(2):
      with tf.device(f"/gpu:{tower}"):
        losses.append(tf.nn.l2_loss(tf.matmul(random(3 + tower, 8), w)))
    optimizer = tf.train.GradientDescentOptimizer(0.01)
    return losses, optimizer.minimize(tf.add_n(losses), colocate_gradients_with_ops=True)

  with counting("peer_copies") as counts:
    assert_like_cpu(build, steps=20, is_all_on_gpu=False)
  assert counts["peer_copies"] >= 20


# ---- State and control flow ----


@pytest.mark.parametrize("use_resource", [False, True])
def test_variables_keep_their_meaning(use_resource, tmp_path):
  v = tf.Variable(random(100), use_resource=use_resource)
  with tf.control_dependencies([v.assign_add(tf.ones(100))]):
    after = v.read_value() + 0
  saver = tf.train.Saver()
  with tf.Session() as sess:
    assert not sess.run(tf.is_variable_initialized(v))
    with pytest.raises(tf.errors.FailedPreconditionError):
      sess.run(after)
    sess.run(v.initializer)
    path = saver.save(sess, str(tmp_path / "model"))
    np.testing.assert_array_equal(sess.run(after), random(100) + 1)
    assert set(placement(sess, after).values()) == {"GPU:0"}
    saver.restore(sess, path)
    np.testing.assert_array_equal(sess.run(v), random(100))
    sess.run(v.initializer)  # The constant has not been written over.
    np.testing.assert_array_equal(sess.run(v), random(100))


def test_a_predicate_on_the_device_steers_branches_and_loops():
  def build():
    step = tf.Variable(0.0).assign_add(1.0) + 0
    x = tf.cond(step < 2.5, lambda: step + 10, lambda: step + 20)
    return x, tf.while_loop(lambda y: y < 25.0, lambda y: y + 4, [x])

  assert_like_cpu(build, steps=4)


def test_a_loop_may_span_the_cpu_and_a_gpu():
  def body(x):
    return tf.matrix_inverse(tf.matmul(x, x) + tf.eye(3))

  def build():
    return tf.while_loop(lambda _: True, body, [stored(random(3, 3))], maximum_iterations=5)

  assert_like_cpu(build, is_all_on_gpu=False)


def test_tensor_arrays_and_their_gradients():
  def build():
    x = tf.Variable(random(5, 4))
    array = tf.TensorArray(tf.float32, 5, clear_after_read=False).unstack(x)
    y = tf.scan(lambda total, row: total * row + array.read(1), x)
    twice = array.read(2) * array.read(2)
    return y, array.concat(), tf.gradients([y, twice], x)

  assert_like_cpu(build, steps=2)


def test_a_traced_step_may_run_kernels_on_the_host():
  x = tf.placeholder(tf.float32)
  y = tf.fill(tf.shape(x) + 1, tf.reduce_sum(x, name="sum"))
  options, metadata = tf.RunOptions(trace_level=tf.RunOptions.FULL_TRACE), tf.RunMetadata()
  assert tf.Session().run(y, {x: [1, 2]}, options, metadata).tolist() == [3, 3, 3]
  (device,) = metadata.step_stats.dev_stats
  assert device.device.endswith("GPU:0") and "sum" in [n.node_name for n in device.node_stats]


def test_partial_runs():
  a, b = tf.placeholder(tf.float32), tf.placeholder(tf.float32)
  first = a + 1
  second = first + b
  with tf.Session() as sess:
    handle = sess.partial_run_setup([first, second], [a, b])
    assert sess.partial_run(handle, first, {a: 1}) == 2
    assert sess.partial_run(handle, second, {b: 3}) == 5


# ---- Order ----


def _chain():
  x = tf.placeholder(tf.float32, [4, 4])
  y = x
  for _ in range(60):
    y = tf.matmul(y, np.roll(np.eye(4, dtype="f"), 1, 1)) + 1
  return x, y


def test_a_step_that_repeats_is_replayed_as_graphs():
  x, y = _chain()
  with tf.Session() as sess:
    for step in range(7):
      with counting("launches", "products", "graph_launches") as counts:
        np.testing.assert_array_equal(sess.run(y, {x: np.eye(4) * step}), np.eye(4) * step + 60)
  assert counts == {"launches": 0, "products": 0, "graph_launches": 4}


def test_threads_share_a_stream():
  x, y = _chain()
  with tf.Session() as sess, ThreadPoolExecutor(4) as threads:
    results = list(threads.map(lambda i: sess.run(y, {x: np.eye(4) * i}), range(60)))
  np.testing.assert_array_equal(results, [np.eye(4) * i + 60 for i in range(60)])


# ---- Memory ----


@pytest.mark.parametrize(
  ("options", "least", "most"),
  [
    ({}, 3000, 3072),
    ({"per_process_gpu_memory_fraction": 0.25}, 1024, 1024),
    ({"allow_growth": True}, 10, 16),
  ],
)
def test_memory_is_taken_as_asked_and_given_back(options, least, most):
  gc.collect()  # Earlier tests' sessions.
  before = harness.count("device_bytes")
  constant = tf.matmul(stored(random(2, 2)), random(2, 2))
  x = tf.placeholder(tf.float32, [10 * MIB // 4])
  v = tf.Variable(x)
  with session(**options) as sess:
    assert harness.count("device_bytes") == before
    sess.run(v.initializer, {x: np.zeros(x.shape, "f")})
    assert least <= (harness.count("device_bytes") - before) / MIB <= most
    sess.run(tf.global_variables()[0].initializer)
    sess.run(constant)
  assert harness.count("device_bytes") - before in (0, 128 * MIB)  # cuBLAS's workspaces stay.


def test_running_out_names_the_size_and_the_holders():
  x = tf.placeholder(tf.float32, [None])
  large, small, last = (tf.Variable(x, validate_shape=False, name=n) for n in ("a", "b", "c"))
  with session(per_process_gpu_memory_fraction=16 / 4096, allow_growth=True) as sess:
    sess.run(small.initializer, {x: np.zeros(2 * MIB // 4, "f")})
    sess.run(large.initializer, {x: np.zeros(8 * MIB // 4, "f")})
    with pytest.raises(tf.errors.ResourceExhaustedError) as raised:
      sess.run(last.initializer, {x: np.zeros(7 * MIB // 4, "f")})
    assert "(7340032 bytes) on GPU 0. In use: 10.0 MiB of a limit of 16.0" in raised.value.message
    assert "Largest holders: a/Assign (8.0 MiB), b/Assign (2.0 MiB)" in raised.value.message
    sess.run(last.initializer, {x: np.ones(5 * MIB // 4, "f")})
    assert sess.run(last).all()
