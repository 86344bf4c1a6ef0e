"""What the compiler makes of graphs, and what it must leave as it was."""

import concurrent.futures

import numpy as np
import pytest

import tensorflow as tf

RANDOM = np.random.RandomState(0)


@pytest.fixture(autouse=True)
def _graph():
  with tf.Graph().as_default():
    yield


@pytest.fixture
def kernels_of(monkeypatch, capfd):
  """Runs a step, and returns the kernels of the programs that were made for it."""
  monkeypatch.setenv("HEADRACE_COMPILER", "dump")

  def run(fetches, *feeds):
    with tf.Session() as session:
      session.run(tf.global_variables_initializer())
      capfd.readouterr()
      for feed in feeds:
        session.run(fetches, feed)
    lines = capfd.readouterr().err.splitlines()
    return [line.split(" ->")[0].strip() for line in lines if line.startswith("  ")]

  return run


def normal(*shape):
  return RANDOM.randn(*shape).astype(np.float32)


def test_a_pointwise_chain_and_its_sum_are_one_loop(kernels_of):
  x = tf.placeholder(tf.float32)
  y = tf.reduce_sum(tf.tanh(x * 1 + 2) * tf.tanh(x + 2), 1) + tf.zeros(tf.shape(x)[:1])
  assert kernels_of(y, {x: normal(4, 50)}) == ["loop: Add Tanh Mul Sum"]


def test_a_product_takes_its_transpose_bias_residual_and_activation(kernels_of):
  x, w = tf.placeholder(tf.float32, [None, 8]), tf.Variable(normal(8, 8))
  y = tf.nn.relu(tf.matmul(x, tf.transpose(w)) + normal(8) + x)
  assert kernels_of(y, {x: normal(4, 8)}) == ["MatMul Add Add Relu"]


def test_batch_norm_for_inference_joins_its_convolution(kernels_of):
  x = tf.placeholder(tf.float32)
  y = tf.nn.conv2d(x, normal(3, 3, 4, 4), [1, 1, 1, 1], "SAME")
  y = tf.nn.fused_batch_norm(y, *abs(normal(4, 4)), is_training=False)[0]
  assert kernels_of(tf.nn.relu6(y), {x: normal(1, 5, 5, 4)})[1:] == ["Conv2D Mul Add Relu6"]


def test_a_fed_predicate_leaves_one_branch(kernels_of):
  x, flag = tf.placeholder(tf.float32), tf.placeholder(tf.bool)
  y = tf.tanh(tf.cond(flag, lambda: tf.exp(x), lambda: -x))
  feeds = [{x: normal(3), flag: value} for value in (True, False, True)]
  assert kernels_of(y, *feeds) == ["loop: Exp Tanh", "loop: Neg Tanh"]


def test_what_does_not_change_is_hoisted_from_a_loop(kernels_of):
  x = tf.placeholder(tf.float32)
  _, y = tf.while_loop(lambda i, _: i < 3, lambda i, y: (i + 1, y * tf.exp(-x)), (0, x))
  assert "loop: Neg Exp" in kernels_of(y, {x: normal(3)})


def test_shapes_that_keep_changing_stop_being_compiled(kernels_of):
  x = tf.placeholder(tf.float32)
  assert 64 <= len(kernels_of(tf.exp(-x), *[{x: normal(n)} for n in range(1, 400)])) < 80


def test_the_switch_turns_it_off_and_refuses_other_words(monkeypatch):
  # Only the compiler chooses Winograd's method, which is not exact on whole numbers.
  x = tf.placeholder(tf.float32)
  image = tf.nn.conv2d(x, np.ones((3, 3, 16, 16), "f"), [1, 1, 1, 1], "VALID")
  results = {}
  for mode in "on", "off":
    monkeypatch.setenv("HEADRACE_COMPILER", mode)
    with tf.Session() as session:
      results[mode] = session.run(image, {x: np.full((4, 14, 14, 16), 3, "f")})
  assert (results["off"] == 432).all()
  assert 0 < abs(results["on"] - 432).max() < 1e-3
  monkeypatch.setenv("HEADRACE_COMPILER", "fast")
  with pytest.raises(tf.errors.InvalidArgumentError, match="'fast', but must be on, off or dump"):
    tf.Session()


def test_a_program_is_guarded_on_the_values_that_decide_its_shapes():
  x, rows = tf.placeholder(tf.float32), tf.placeholder(tf.int32, [])
  y = tf.reduce_sum(tf.reshape(x, [rows, -1]), 1)
  with tf.Session() as session:
    for count in 2, 3, 2, 6:
      assert session.run(y, {x: np.ones(12), rows: count}).tolist() == [12 / count] * count


def test_a_wrong_shape_hint_is_not_trusted():
  x = tf.placeholder(tf.float32)
  doubled = x * 2
  doubled.set_shape([1000])
  with tf.Session() as session:
    assert session.run(doubled + 1, {x: [1, 2]}).tolist() == [3, 5]


@pytest.mark.parametrize("use_resource", [False, True])
def test_packed_weights_follow_every_kind_of_write(use_resource):
  x, w = tf.placeholder(tf.float32), tf.Variable(tf.ones([40, 40]), use_resource=use_resource)
  y = tf.matmul(x, w)
  writes = [
    w.assign(normal(40, 40)),
    w.assign_add(normal(40, 40)),
    tf.scatter_update(w, [3], normal(1, 40)),
    w[1:2].assign(normal(1, 40)),
    tf.train.MomentumOptimizer(0.1, 0.5).minimize(tf.reduce_sum(w * w)),
  ]
  with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    for write in writes * 2:
      session.run(getattr(write, "op", write))
      for _ in range(3):
        np.testing.assert_array_equal(session.run(y, {x: np.eye(40)}), session.run(w))


def test_results_repeat_from_the_first_run_and_on_any_number_of_threads():
  x, w = tf.placeholder(tf.float32), tf.Variable(normal(3, 3, 16, 32))
  y = tf.reshape(tf.nn.conv2d(x, w, [1, 1, 1, 1], "SAME"), [8, -1])
  loss = tf.reduce_sum(tf.tanh(tf.matmul(y, normal(12 * 12 * 32, 40)) / 1000))
  fetches, feed = [loss, *tf.gradients(loss, [x, w])], {x: normal(8, 12, 12, 16)}
  runs = []
  for threads in 1, 3:
    with tf.Session(config=tf.ConfigProto(intra_op_parallelism_threads=threads)) as session:
      session.run(w.initializer)
      runs += [session.run(fetches, feed) for _ in range(4)]
  for run in runs[1:]:
    np.testing.assert_equal(run, runs[0])


def test_concurrent_runs_keep_their_results_apart():
  x = tf.placeholder(tf.float32)
  y = tf.matmul(tf.matmul(x + 1, tf.eye(64)) * 2, tf.eye(64)) - x
  with tf.Session() as session, concurrent.futures.ThreadPoolExecutor(4) as pool:
    results = list(
      pool.map(lambda i: session.run(y, {x: np.full((64 + i % 3, 64), i)}), range(300))
    )
  assert [np.unique(result).tolist() for result in results] == [[i + 2] for i in range(300)]


def test_errors_name_the_node_that_was_built():
  x, i = tf.placeholder(tf.float32), tf.placeholder(tf.int32)
  w = tf.Variable([1.0, 2.0], name="w")
  picked = tf.gather(tf.add(-x, [1.0, 2.0], name="sum"), i, name="pick")
  with tf.Session() as session:
    for fetch, feed, name in [
      (picked * 2, {x: [1, 2], i: [5]}, "pick"),
      (picked * 2, {x: [1, 2, 3], i: [0]}, "sum"),
      (tf.multiply(picked, w, name="scaled"), {x: [1, 2], i: [0]}, "scaled"),
    ]:
      with pytest.raises(tf.errors.OpError) as caught:
        session.run(fetch, feed)
      assert caught.value.op.name == name
    assert session.run(picked * 2, {x: [1, 1], i: [1]}).tolist() == [2]


@pytest.mark.parametrize("count", [0, 7, 8, 9, 100, 101, *range(263, 274), 9001])
def test_loops_of_generated_code_keep_every_variable(count):
  x, limit = tf.placeholder(tf.float32, [5]), tf.placeholder(tf.int32, [])
  bodies = [
    lambda i, a, b: (i + 1, a + b, b),
    lambda i, a, b: (i + 1, b, a),
    lambda i, a, b: (i + 1, a + 1, a + 1),
    lambda i, a, b: (i + 1, b, a + 1),
    lambda i, a, b: (i + 1, b + 1, a - b * 0 - 2),
  ]
  loops = [tf.while_loop(lambda i, *_: i < limit, body, (0, x, x * 2)) for body in bodies]
  with tf.Session() as session:
    results = session.run(loops, {x: np.arange(5), limit: count})
  for body, result in zip(bodies, results):
    expected = 0, np.arange(5), np.arange(5) * 2
    for _ in range(count):
      expected = body(*expected)
    np.testing.assert_equal(tuple(result), expected)


def test_an_unrolled_loop_ends_where_its_condition_first_fails():
  stop = tf.placeholder(tf.float32, [])
  loop = tf.while_loop(lambda x, _: tf.not_equal(x, stop), lambda x, y: (x + 1, y + x), (0.0, 0.0))
  with tf.Session() as session:
    for count in range(1000, 1017):
      assert list(session.run(loop, {stop: count})) == [count, sum(range(count))]


def test_a_long_loop_of_small_steps_is_unrolled(kernels_of):
  x = tf.placeholder(tf.float32)
  _, y = tf.while_loop(lambda i, _: i < 300, lambda i, y: (i + 1, abs(y - x)), (0, x))
  assert "loop:" + " Sub Abs" * 8 in kernels_of(y, {x: normal(3)})


def test_an_endless_loop_of_generated_code_times_out():
  endless = tf.while_loop(lambda x: x > -1, lambda x: tf.tanh(x) + 1, [1.0])
  with tf.Session() as session, pytest.raises(tf.errors.DeadlineExceededError):
    session.run(endless, options=tf.RunOptions(timeout_in_ms=50))


def test_regions_never_wait_for_what_they_must_feed():
  first, second = tf.FIFOQueue(1, tf.float32, []), tf.FIFOQueue(1, tf.float32, [])
  relay = second.enqueue(first.dequeue() * 2 + 1)
  with tf.Session() as session:
    fetches = [second.dequeue() * 3 + 1, relay, first.enqueue(5.0)]
    assert session.run(fetches, options=tf.RunOptions(timeout_in_ms=20_000))[0] == 34


def test_a_sum_of_more_than_could_be_stored_is_refused():
  size = tf.placeholder(tf.int64, [1])
  with tf.Session() as session, pytest.raises(tf.errors.ResourceExhaustedError):
    session.run(tf.reduce_sum(tf.fill(size, 1.5)), {size: [2**50]})
