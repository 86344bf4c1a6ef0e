import collections
import itertools
import random
import threading

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.data.ops.testing import contents, drain
from tensorflow.python.framework.function import Defun

Dataset = tf.data.Dataset
Point = collections.namedtuple("Point", "x y")


def test_slices_keep_their_structure():
  dataset = Dataset.from_tensor_slices({"a": Point([1, 2], ["p", "q"]), "b": [[0.5], [1.5]]})
  assert dataset.output_types == {"a": Point(tf.int32, tf.string), "b": tf.float32}
  assert dataset.output_shapes["b"] == [1]
  assert contents(dataset) == [{"a": (1, b"p"), "b": [0.5]}, {"a": (2, b"q"), "b": [1.5]}]
  assert contents(dataset.map(lambda row: row["a"]).map(lambda point: point.x)) == [1, 2]
  assert contents(Dataset.from_tensors((1, [2, 3])).map(lambda a, b: [b, a])) == [([2, 3], 1)]


@pytest.mark.parametrize(
  "args", [(4,), (2, 9, 3), (5, -2, -2), (3, 3), (-(2**63), 2**63 - 1, 2**62)]
)
def test_range(args):
  assert contents(Dataset.range(*args)) == list(range(*args))


def _interleaved(lists, cycle, block):
  waiting, places, result = collections.deque(lists), [None] * cycle, []
  for turn in itertools.cycle(range(cycle)):
    if places[turn] is None and waiting:
      places[turn] = iter(waiting.popleft())
    if not any(places):
      return result
    if places[turn] is not None:
      taken = list(itertools.islice(places[turn], block))
      result += taken
      if len(taken) < block:
        places[turn] = None


def _interleave(dataset, values, k, calls):
  return (
    dataset.interleave(lambda x: Dataset.range(x, x + x % 4), k, 2, calls),
    _interleaved([range(x, x + x % 4) for x in values], k, 2),
  )


STEPS = [
  lambda d, v, k: (d.take(9 * k), v[: 9 * k]),
  lambda d, v, k: (d.skip(k), v[k:]),
  lambda d, v, k: (d.shard(k, k - 1), v[k - 1 :: k]),
  lambda d, v, k: (d.repeat(k % 3), v * (k % 3)),
  lambda d, v, k: (d.map(lambda x: x + k), [x + k for x in v]),
  lambda d, v, k: (d.map(lambda x: x * 3, k), [x * 3 for x in v]),
  lambda d, v, k: (d.map(lambda x: x + 1, -1).prefetch(-1), [x + 1 for x in v]),
  lambda d, v, k: (d.filter(lambda x: x % 3 > 0), [x for x in v if x % 3]),
  lambda d, v, k: (d.prefetch(k - 1), v),
  lambda d, v, k: (d.cache().repeat(2), v * 2),
  lambda d, v, k: (d.batch(k).unbatch(), v),
  lambda d, v, k: (d.batch(k, True).map(tf.reduce_sum), list(map(sum, zip(*[iter(v)] * k)))),
  lambda d, v, k: (d.concatenate(Dataset.range(k)), v + list(range(k))),
  lambda d, v, k: (d.enumerate(k).map(tf.add), [i + x for i, x in enumerate(v, k)]),
  lambda d, v, k: (
    d.window(2, k, 2).flat_map(lambda window: window),
    [x for i in range(0, len(v), k) for x in v[i : i + 3 : 2]],
  ),
  lambda d, v, k: _interleave(d, v, k, None),
  lambda d, v, k: _interleave(d, v, k, 2),
]


@pytest.mark.parametrize("seed", range(40))
def test_random_chains_match_lists(seed):
  chooser = random.Random(seed)
  values = list(range(chooser.choice([0, 7, 60])))
  dataset = Dataset.range(len(values))
  for step in [STEPS[seed % len(STEPS)], *chooser.sample(STEPS, 3)]:
    dataset, values = step(dataset, values, chooser.randint(1, 5))
  assert contents(dataset) == values
  with tf.Session() as sess:
    assert sess.run(tf.data.experimental.cardinality(dataset)) in (len(values), -2)


def test_chunks_keep_order_and_the_places_of_errors():
  dataset = Dataset.range(20000).map(lambda x: x + 0 // (x % 1000), 4).prefetch(3)
  kept = dataset.apply(tf.data.experimental.ignore_errors()).batch(20000)
  assert contents(kept) == [[x for x in range(20000) if x % 1000]]


def test_seeded_orders_are_tensorflows():
  numbers = Dataset.range(10)
  assert contents(numbers.shuffle(4, 1)) == [0, 4, 5, 1, 2, 7, 9, 8, 6, 3]
  assert contents(numbers.shuffle(4, 1, False).repeat(2)) == [3, 4, 0, 5, 2, 7, 8, 9, 1, 6] * 2
  assert contents(numbers.shuffle(10, 1).repeat(2))[10:] == [2, 9, 7, 6, 8, 5, 1, 0, 3, 4]


@pytest.mark.parametrize("seed", [None, 3])
def test_each_pass_has_a_new_order(seed):
  first, second, third = contents(Dataset.range(50).shuffle(50, seed).batch(50).repeat(3))
  assert first != second != third != first
  assert sorted(first) == sorted(third) == list(range(50))


def test_padded_batch():
  dataset = Dataset.range(1, 4).map(lambda n: (tf.fill([n, 2], n), {"s": tf.fill([n], "a")}))
  padded = dataset.padded_batch(2, ([None, 3], {"s": [-1]}), (-1, {"s": "_"}))
  assert padded.output_shapes[0].as_list() == [None, None, 3]
  assert contents(padded) == [
    ([[[1, 1, -1], [-1] * 3], [[2, 2, -1]] * 2], {"s": [[b"a", b"_"], [b"a", b"a"]]}),
    ([[[3, 3, -1]] * 3], {"s": [[b"a"] * 3]}),
  ]
  rows = dataset.map(lambda matrix, _: matrix).padded_batch(2, [None, None], drop_remainder=True)
  assert contents(rows) == [[[[1, 1], [0, 0]], [[2, 2], [2, 2]]]]


def test_sparse_elements(tmp_path):
  sparse = tf.SparseTensor([[0, 1], [2, 0]], [5, 7], [3, 2])
  rows = Dataset.from_tensor_slices(sparse)
  assert rows.output_classes is tf.SparseTensor
  cached = rows.cache(str(tmp_path / "c")).repeat(2).skip(3)
  assert contents(cached.batch(2).map(tf.sparse.to_dense)) == [[[0, 5], [0, 0]], [[7, 0]]]
  assert contents(rows.batch(3).unbatch().map(tf.sparse.to_dense)) == [[0, 5], [0, 0], [7, 0]]
  assert [row[1] for row in contents(Dataset.from_sparse_tensor_slices(sparse))] == [[5], [], [7]]


def test_functions_capture_and_branch():
  offset, scale = tf.constant(10, tf.int64), tf.Variable(np.int64(2))
  calls = tf.Variable(0, use_resource=True)

  def transform(x):
    calls.assign_add(1)  # Runs although nothing uses it.
    _, total = tf.while_loop(lambda i, _: i < x, lambda i, t: (i + 1, t + i), [x * 0, x * 0])
    return tf.cond(
      x > 2, lambda: total + offset, lambda: tf.py_func(np.negative, [x * scale], tf.int64)
    )

  iterator = Dataset.range(5).map(transform, 2).make_initializable_iterator()
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(iterator.initializer)
    assert drain(sess, iterator.get_next()) == [0, -2, -4, 13, 16]
    assert sess.run(calls) == 5


def test_functions_use_tables_and_go_on_drawing():
  def look_up(word):
    return tf.contrib.lookup.index_table_from_tensor(["b", "a"]).lookup(word)

  words = Dataset.from_tensor_slices(["a", "b", "c"]).map(look_up)
  assert contents(words, tf.tables_initializer()) == [1, 0, -1]
  draws = Dataset.range(3).map(lambda _: tf.random_uniform([], seed=1)).repeat(2)
  assert len(set(contents(draws))) == 6


def test_parallel_calls_overlap():
  barrier = threading.Barrier(4, timeout=60)
  meet = Dataset.range(8).map(lambda _: tf.py_func(barrier.wait, [], tf.int64), 4)
  assert sorted(contents(meet)) == [0, 0, 1, 1, 2, 2, 3, 3]


def test_generator_restarts_and_is_closed():
  closed = []

  def generate(word):
    try:
      yield from ({"n": n, "w": [word] * n} for n in itertools.count(1))
    finally:
      closed.append(word)

  dataset = Dataset.from_generator(generate, {"n": tf.int32, "w": tf.string}, args=["x"])
  assert (
    contents(dataset.take(2).repeat(2)) == [{"n": 1, "w": [b"x"]}, {"n": 2, "w": [b"x"] * 2}] * 2
  )
  assert closed == [b"x", b"x"]


def test_reduce_widens_its_state():
  joined = Dataset.range(3).reduce(np.int64([9]), lambda state, x: tf.concat([state, [x]], 0))
  assert joined.shape.as_list() == [None]
  with tf.Session() as sess:
    assert sess.run(joined).tolist() == [9, 0, 1, 2]


def test_file_cache_is_whole_or_absent(tmp_path):
  prefix = str(tmp_path / "cache")
  assert contents(Dataset.range(5).cache(prefix).take(2)) == [0, 1]
  assert not list(tmp_path.iterdir())
  assert contents(Dataset.range(3).cache(prefix)) == [0, 1, 2]
  assert contents(Dataset.range(9).cache(prefix)) == [0, 1, 2]
  (path,) = tmp_path.iterdir()
  path.write_bytes(path.read_bytes()[:-3])
  with pytest.raises(tf.errors.DataLossError, match=path.name):
    contents(Dataset.range(9).cache(prefix))


def test_options_merge_and_apply():
  options, other = tf.data.Options(), tf.data.Options()
  options.experimental_deterministic = False
  other.experimental_threading.private_threadpool_size = 1
  dataset = Dataset.range(99).with_options(options).map(tf.square, 3).with_options(other)
  assert dataset.options().experimental_deterministic is False
  assert sorted(contents(dataset)) == [x * x for x in range(99)]
  other.experimental_deterministic = True
  with pytest.raises(ValueError, match="experimental_deterministic"):
    dataset.with_options(other)
  with pytest.raises(AttributeError, match="experimental_speed"):
    options.experimental_speed = 1


def test_ops_that_only_stored_graphs_have():
  attrs = {"output_types": [tf.int64], "output_shapes": [[None]]}
  raw, variant = tf.raw_ops, tf.data.experimental.to_variant(Dataset.range(3))
  variant = raw.PaddedBatchDataset(
    input_dataset=raw.BatchDataset(input_dataset=variant, batch_size=2, **attrs),
    batch_size=2,
    padded_shapes=[[2]],
    padding_values=[np.int64(9)],
    output_shapes=[None],
  )
  variant = raw.ExperimentalMaxIntraOpParallelismDataset(
    input_dataset=raw.ModelDataset(input_dataset=variant, **attrs),
    max_intra_op_parallelism=1,
    **attrs,
  )
  dataset = tf.data.experimental.from_variant(variant, tf.TensorSpec(None, tf.int64))
  assert contents(dataset) == [[[0, 1], [2, 9]]]


@pytest.mark.parametrize("prefix", ["", "Stateless"])
def test_control_flow_of_stored_functions(prefix):
  def transform(x):
    parts = [lambda n: n < 9000, lambda n: n + 2, lambda n: -n]
    is_small, grow, negate = functions = [Defun(tf.int64)(part) for part in parts]
    for function in functions:
      function.add_to_graph(tf.get_default_graph())
    grown = getattr(tf.raw_ops, f"{prefix}While")(input=[x], cond=is_small, body=grow)
    return getattr(tf.raw_ops, f"{prefix}If")(
      cond=x > 0, input=grown, Tout=[tf.int64], then_branch=grow, else_branch=negate
    )[0]

  assert contents(Dataset.range(2).map(transform)) == [-9000, 9003]


@pytest.mark.parametrize(
  ("make", "error", "phrase"),
  [
    (lambda d: Dataset.from_tensor_slices(([1], [1, 2])), ValueError, "not compatible"),
    (lambda d: Dataset.from_tensor_slices(1), ValueError, "rank >= 1"),
    (lambda d: Dataset.zip([d, d]), TypeError, "not of lists"),
    (lambda d: d.concatenate(Dataset.from_tensors("a")), TypeError, "different types"),
    (lambda d: d.map(lambda x: None), TypeError, "Unsupported return value"),
    (lambda d: d.filter(lambda x: x), ValueError, "scalar bool"),
    (lambda d: d.flat_map(lambda x: x), TypeError, "must return a `Dataset`"),
    (lambda d: d.padded_batch(2, [3]), ValueError, "not compatible"),
    (lambda d: d.batch(0), tf.errors.InvalidArgumentError, "greater than zero"),
    (lambda d: d.shuffle(-1), tf.errors.InvalidArgumentError, "greater than zero"),
    (lambda d: d.shard(2, 2), tf.errors.InvalidArgumentError, "between 0 and 1"),
    (lambda d: Dataset.range(0, 5, 0), tf.errors.InvalidArgumentError, "non-zero"),
    (lambda d: d.map(tf.range).batch(2), tf.errors.InvalidArgumentError, "different shapes"),
    (lambda d: d.map(tf.range).padded_batch(3, [1]), tf.errors.DataLossError, "smaller size"),
    (lambda d: d.batch(1).padded_batch(1, [2**60]), tf.errors.OpError, "OOM|overflow|large"),
    (
      lambda d: Dataset.from_generator(lambda: [[1, 2]], tf.int32, [3]),
      tf.errors.InvalidArgumentError,
      r"shape \(2,\)",
    ),
  ],
)
def test_bad_input_is_refused(make, error, phrase):
  with pytest.raises(error, match=phrase):
    contents(make(Dataset.range(3)))


@pytest.mark.parametrize("threads", [1, 2])
def test_a_function_that_waits_may_hold_a_functional_loop(threads):
  below_ten = Defun(tf.int64)(lambda n: n < 10)
  doubled = Defun(tf.int64)(lambda n: tf.py_func(lambda n: 2 * n, [n], tf.int64))
  for function in below_ten, doubled:
    function.add_to_graph(tf.get_default_graph())
  dataset = Dataset.range(1, 4).map(
    lambda n: tf.raw_ops.While(input=[n], cond=below_ten, body=doubled)[0], 2
  )
  config = tf.ConfigProto(intra_op_parallelism_threads=threads)
  with tf.Session(config=config) as sess:
    assert drain(sess, dataset.make_one_shot_iterator().get_next()) == [16, 16, 12]
