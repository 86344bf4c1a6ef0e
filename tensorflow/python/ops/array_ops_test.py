"""What the Python layer adds to the array ops. The ops themselves are rows of the op table."""

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.ops import array_ops

X = np.arange(24, dtype=np.float32).reshape(2, 3, 4)


@pytest.fixture(autouse=True)
def sess():
  with tf.Graph().as_default(), tf.Session() as session:
    yield session


def hidden(value, shape=None):
  """A tensor of which the graph knows only `shape`."""
  return tf.placeholder_with_default(value, shape)


def check(tensor, expected, static=None):
  value = tensor.eval()
  np.testing.assert_array_equal(value, expected, strict=isinstance(expected, np.ndarray))
  assert np.shape(value) == np.shape(expected)
  assert static is None or tensor.shape.as_list() == static


def random_subscript(rng, shape):
  def bound(size):
    return None if rng.random() < 0.4 else int(rng.integers(-size - 2, size + 3))

  items = [
    int(rng.integers(-size, size))
    if rng.random() < 0.25
    else slice(bound(size), bound(size), int(rng.choice([1, 1, 1, -1, 2, -3])))
    for size in shape
  ]
  start = rng.integers(len(items) + 1)
  items[start : start + rng.integers(3)] = [...]
  items.insert(rng.integers(len(items) + 1), None)
  return tuple(items)


def test_random_subscripts_match_numpy(sess):
  rng = np.random.default_rng(0)
  value = rng.random([4, 1, 5, 6])
  keys = [random_subscript(rng, value.shape) for _ in range(150)]
  x = tf.placeholder(tf.float64, value.shape)
  slices = [x[key] for key in keys]
  for key, tensor, result in zip(keys, slices, sess.run(slices, {x: value})):
    np.testing.assert_array_equal(result, value[key], str(key), strict=True)
    assert tensor.shape == value[key].shape


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.float32, np.float64, np.complex128])
def test_copies_that_span_many_tiles_match_numpy(sess, dtype):
  rng = np.random.default_rng(1)
  tensors, expected = [], []
  for shape in [(131, 517), (3, 70, 2, 259), (40001, 3), (37, 41, 67), (9, 301, 4, 2, 3), (70001,)]:
    value = rng.integers(0, 256, shape).astype(dtype)
    x = tf.constant(value)
    for _ in range(4):
      perm, key = rng.permutation(len(shape)), random_subscript(rng, shape)
      tensors += [tf.transpose(x, perm), x[key]]
      expected += [value.transpose(perm), value[key]]
    paddings, multiples = rng.integers(0, 2, [len(shape), 2]), rng.integers(1, 3, len(shape))
    rows = rng.integers(0, shape[-1], 2 * shape[-1])
    tensors += [tf.pad(x, paddings), tf.tile(x, multiples), tf.concat([x, x], -1)]
    expected += [
      np.pad(value, paddings),
      np.tile(value, multiples),
      np.concatenate([value] * 2, -1),
    ]
    tensors += [tf.gather(x, rows, axis=-1), tf.pad(x, paddings, "REFLECT")]
    expected += [value[..., rows], np.pad(value, paddings, "reflect")]
  for tensor, result, wanted in zip(tensors, sess.run(tensors), expected):
    assert np.array_equal(result, wanted), tensor


def test_subscripts_take_tensors_dimensions_and_masks():
  x = tf.constant(X)
  check(x[hidden(np.int64(1), []), : hidden(2, []), x.shape[0]], X[1, :2, 2], [None])
  check(x[: 2**40, np.int64(-1)], X[:, -1], [2, 4])
  check(x[()], X)
  check(x[x > 20], X[X > 20], [None])
  assert x[0].op.name.startswith("strided_slice")
  for key in 0.5, "a", tf.constant([0, 1]), np.array([0, 1]), tf.constant(0.0):
    with pytest.raises(TypeError, match="are valid indices"):
      x[key]


@pytest.mark.parametrize("use_resource", [False, True])
def test_assigning_to_a_slice(sess, use_resource):
  v = tf.Variable([1.0, 2.0, 3.0], use_resource=use_resource)
  sess.run(v.initializer)
  check(v[::-1].assign(v), [3, 2, 1])
  check(v[1:].assign(v[:-1]), [3, 3, 2])
  old = v[0]
  with tf.control_dependencies([old]):
    update = v[0].assign(7)
  assert sess.run([old, update])[0] == 3
  with pytest.raises(tf.errors.InvalidArgumentError, match="The slice has shape"):
    v[: hidden(2, [])].assign([1, 2, 3]).eval()
  check(tf.identity(v), [7, 3, 2])
  with pytest.raises(ValueError, match="only supported for variables"):
    tf.zeros([2])[0].assign(1)


def test_partly_known_arguments_give_partly_known_shapes():
  x, n = hidden(X, [None, 3, 4]), hidden(1, [])
  check(tf.slice(x, [0, n, 1], [n, -1, -1]), X[:1, 1:, 1:], [None, None, 3])
  check(tf.tile(x, [1, n, 2]), np.tile(X, [1, 1, 2]), [None, None, 8])
  check(tf.reshape(X, [n, 24]), X.reshape(1, 24), [1, 24])
  with pytest.raises(ValueError, match="evenly divisible by 12 but is 7"):
    tf.reshape(x, [7])


def test_placeholders():
  x = tf.placeholder(tf.int32, [None, 2], "x")
  y = tf.placeholder_with_default([[1, 2]], [None, 2])
  assert (x + y).eval({x: [[1, 1]]}).tolist() == [[2, 3]]
  assert y.eval({y: [[5, 6]]}).tolist() == [[5, 6]]
  with pytest.raises(tf.errors.InvalidArgumentError, match="must feed a value .* 'x'"):
    x.eval()
  sparse = tf.sparse_placeholder(tf.float32, [None, 3])
  fed = {sparse: tf.SparseTensorValue([[0, 1]], [2.0], [4, 3])}
  assert [f(sparse).eval(fed).tolist() for f in (tf.shape, tf.size, tf.rank)] == [[4, 3], 12, 2]


def test_zeros_and_ones():
  check(tf.zeros([2, tf.Dimension(1)]), np.zeros([2, 1], np.float32), [2, 1])
  check(tf.ones([hidden(2, []), 3], tf.bool), np.ones([2, 3], bool), [None, 3])
  check(tf.ones(2, tf.int64), np.int64([1, 1]))
  check(tf.zeros([1], tf.string), [b""])
  check(tf.zeros_like(hidden(X), tf.int32), np.zeros(X.shape, np.int32))
  check(tf.ones_like(hidden(X, [None, 3, 4])), np.ones_like(X), [None, 3, 4])
  assert [tf.zeros([n]).op.type for n in (999, 1000)] == ["Const", "Fill"]
  with pytest.raises(ValueError, match="partially known"):
    tf.zeros(tf.TensorShape([None]))
  with pytest.raises(tf.errors.ResourceExhaustedError):
    tf.zeros([2**30, 2**30]).eval()


def test_lists_that_hold_tensors_convert():
  n = hidden(3, [])
  check(tf.convert_to_tensor([[n, 1], (2, 4)]), np.int32([[3, 1], [2, 4]]))
  check(tf.reshape(X, [tf.cast(n, tf.int64), -1]), X.reshape(3, 8))
  check(tf.stack([[n], [1]], 1), [[3, 1]])
  with pytest.raises(TypeError, match="Cannot convert a list containing a tensor of dtype"):
    tf.convert_to_tensor([n, tf.constant(1.0)])


def test_split_and_unstack_need_a_count():
  assert [x.shape[2] for x in tf.split(X, [1, -1], 2)] == [1, 3]
  assert len(tf.unstack(X, axis=-1)) == 4
  for build in lambda: tf.unstack(hidden(X)), lambda: tf.split(X, hidden([1, 1], [None])):
    with pytest.raises(ValueError, match="Cannot infer num"):
      build()


def test_masks():
  mask = X[..., 0] > 5
  check(tf.boolean_mask(hidden(X, [None, 3, 4]), mask), X[mask], [None, 4])
  check(tf.boolean_mask(X, X[0] > 5, axis=1), X[:, X[0] > 5], [2, None])
  check(tf.sequence_mask([[1], [3]], dtype=tf.int32), np.int32([[[1, 0, 0]], [[1, 1, 1]]]))
  check(tf.sequence_mask(np.int64([1]), 2), [[True, False]], [1, 2])
  check(tf.one_hot([1], 2, 5), np.int32([[0, 5]]))
  check(tf.one_hot([1], 2, 1, 0, dtype=tf.float64), np.float64([[0, 1]]))
  with pytest.raises(ValueError, match="incompatible"):
    tf.boolean_mask(X, [True])
  with pytest.raises(TypeError, match="does not match"):
    tf.one_hot([1], 2, 1.0, tf.constant(0))


def test_batched_gathers():
  indices = np.int32([[2, 0], [1, 1]])
  expected = np.take_along_axis(X, indices[..., None], 1)
  check(tf.batch_gather(X, indices), expected, [2, 2, 4])
  check(tf.gather_nd(X, hidden(indices[..., None], [None, 2, 1]), batch_dims=1), expected)
  check(tf.searchsorted(X, X[..., 1:3], "right"), np.tile(np.int32([2, 3]), [2, 3, 1]), [2, 3, 2])


def test_layouts():
  check(tf.transpose(hidden(X)), X.T)
  check(tf.matrix_transpose(hidden(X)), X.swapaxes(1, 2))
  padded = tf.pad(X[0], [[0, hidden(1, [])], [1, 1]], constant_values=9)
  check(padded, np.pad(X[0], [[0, 1], [1, 1]], constant_values=9), [None, 6])
  check(tf.eye(2, 3, [1]), np.eye(2, 3, dtype=np.float32)[None], [1, 2, 3])
  check(tf.eye(hidden(2, [])), np.eye(2, dtype=np.float32), [None, None])
  for indexing in "xy", "ij":
    vectors = [1, 2], [3, 4, 5], [6]
    grids = np.meshgrid(*vectors, indexing=indexing)
    for tensor, grid in zip(tf.meshgrid(*vectors, indexing=indexing), grids, strict=True):
      check(tensor, grid.tolist(), list(grid.shape))
  paddings, crops = tf.required_space_to_batch_paddings([5, 4], [3, 2], [[1, 1], [0, 0]])
  check(paddings, [[1, 3], [0, 0]])
  check(crops, [[0, 2], [0, 0]])
  shape = tf.broadcast_static_shape(tf.TensorShape([None, 1, None]), tf.TensorShape([4, 1, 1, 3]))
  assert shape.as_list() == [4, None, 1, 3]


@pytest.mark.parametrize("axis", [0, 1])
def test_gradient_of_a_lookup_stays_sparse_through_concat(axis):
  parts = [tf.ones([2, 2]), tf.ones([2, 2])]
  rows = [3, 0, 3] if axis == 0 else [1, 1]
  grads = tf.gradients(tf.gather(tf.concat(parts, axis), rows), parts)
  assert all(isinstance(grad, tf.IndexedSlices) for grad in grads)
  expected = [[1, 0], [0, 2]] if axis == 0 else [[0, 2], [0, 2]]
  assert [tf.convert_to_tensor(grad).eval()[:, 0].tolist() for grad in grads] == expected


def test_partly_known_sizes_survive_a_stack_with_a_value_of_unknown_rank():
  size = tf.placeholder(tf.int32)
  assert tf.reshape(tf.placeholder(tf.float32), [size, 5]).shape.as_list() == [None, 5]
  assert tf.eye(size, 3, batch_shape=[2]).shape.as_list() == [2, None, 3]


def test_loose_forms_of_arguments(sess):
  check(tf.parallel_stack(np.eye(2)), np.eye(2))
  check(tf.gather([[1, 2]], [1], axis=1, batch_dims=None), np.int32([[2]]))
  assert tf.scatter_nd([[1], [1]], ["a", "b"], [2]).eval().tolist() == [b"", b"ab"]


def test_an_unknown_size_leaves_a_slice_open():
  x = hidden(X, [None, 3, 4])
  np.testing.assert_array_equal(x[1 : x.shape[0], : x.shape[1] - 1].eval(), X[1:, :2])


@pytest.mark.parametrize("axis", [0, 1, -1])
@pytest.mark.parametrize("repeats", [0, 2, [2], "each"])
@pytest.mark.parametrize("shape", [X.shape, [None] * 3])
def test_repeat(axis, repeats, shape):
  repeats = np.arange(X.shape[axis]) if repeats == "each" else repeats
  expected = np.repeat(X, repeats, axis)
  result = tf.repeat(hidden(X, shape), repeats, axis)
  assert result.shape.is_fully_defined() == (None not in shape)
  assert result.shape.is_compatible_with(expected.shape)
  np.testing.assert_array_equal(result.eval(), expected)


def test_repeat_flattens_and_is_differentiable():
  x = tf.constant([[1.0, 2.0], [3.0, 4.0]])
  result = tf.repeat(x, hidden([1, 0, 3, 0], [None]))
  assert result.eval().tolist() == [1, 3, 3, 3]
  assert tf.gradients(result, x)[0].eval().tolist() == [[1, 0], [3, 0]]
  assert tf.repeat("a", 2).eval().tolist() == [b"a", b"a"]
  with pytest.raises(tf.errors.InvalidArgumentError, match="negative"):
    tf.repeat(x, hidden([1, -1], [2]), 0).eval()


@pytest.mark.parametrize(
  ("x", "axis", "y", "idx"),
  [
    ([[1, 2, 1], [1, 2, 1], [2, 0, 2]], [0], [[1, 2, 1], [2, 0, 2]], [0, 0, 1]),
    ([[1, 2, 1], [1, 2, 1], [2, 0, 2]], [-1], [[1, 2], [1, 2], [2, 0]], [0, 1, 0]),
    ([[b"a,", b"b"], [b"a", b",b"]], [0], [[b"a,", b"b"], [b"a", b",b"]], [0, 1]),
    ([1.5, 2.0, 1.5], [], [1.5, 2.0], [0, 1, 0]),
    (np.zeros([0, 2]), [0], [], []),
  ],
)
def test_unique_along_an_axis(sess, x, axis, y, idx):
  found = sess.run(array_ops.unique_v2(x, axis, tf.int64))
  assert (found.y.tolist(), found.idx.tolist(), found.idx.dtype) == (y, idx, np.int64)


@pytest.mark.parametrize("where", [tf.where, tf.where_v2])
def test_what_one_condition_chose_does_not_follow_its_variable(where):
  variable = tf.Variable([1, 2])
  chosen = where(hidden(True, []), variable, [0, 0])
  with tf.control_dependencies([chosen]):
    update = variable.assign_add([1, 1])
  config = tf.ConfigProto()
  config.graph_options.optimizer_options.opt_level = tf.OptimizerOptions.L0
  with tf.Session(config=config) as session:
    session.run(variable.initializer)
    np.testing.assert_array_equal(session.run([chosen, update]), [[1, 2], [2, 3]])
