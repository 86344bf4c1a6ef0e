import itertools

import numpy as np
import pytest

import tensorflow as tf

ROWS = [[1, 2, 3], [], [4, 5], [6]]
NESTED = [[[1, 2], [], [3]], [], [[4, 5, 6]]]
PAIRS = [[[1, 2]], [], [[3, 4], [5, 6]]]
CUBE = np.arange(8).reshape(2, 2, 2)
PADDED = [[5, 7, 0], [0, 3, 0], [0, 0, 0]]
Ragged, constant = tf.RaggedTensor, tf.ragged.constant


def listed(fetches, feeds=None):
  with tf.Session() as sess:
    values = sess.run(fetches, feeds)
  return tf.nest.map_structure(
    lambda x: x.to_list() if hasattr(x, "to_list") else x.tolist(), values
  )


def test_slices_are_pythons():
  bounds = None, -5, -2, 0, 1, 4
  keys = [slice(*key) for key in itertools.product(bounds, bounds, [None, 2, -1, -2])][::5]
  x = constant(ROWS)
  assert listed([x[key] for key in keys]) == [ROWS[key] for key in keys]
  assert listed([x[:, key] for key in keys]) == [[row[key] for row in ROWS] for key in keys]


@pytest.mark.parametrize(
  ("make", "expected"),
  [
    (lambda: constant(NESTED)[-1, 0, 1], 5),
    (lambda: constant(NESTED)[..., :1], [[[1], [], [3]], [], [[4]]]),
    (lambda: constant(NESTED)[1:, None, :1], [[[]], [[[4, 5, 6]]]]),
    (lambda: constant(ROWS)[None, tf.constant(2) :], [[[4, 5], [6]]]),
    (lambda: constant(PAIRS, ragged_rank=1)[..., 1], [[2], [], [4, 6]]),
    (lambda: 1 - constant(ROWS) * constant(ROWS), [[0, -3, -8], [], [-15, -24], [-35]]),
    (lambda: ~(constant([[1, 3], []]) > 2), [[True, False], []]),
    (lambda: tf.constant([[10], [20]]) + constant([[1, 2], [3]]), [[11, 12], [23]]),
    (lambda: constant(PAIRS, ragged_rank=1) * [10, -1], [[[10, -2]], [], [[30, -4], [50, -6]]]),
    (lambda: tf.ragged.range([0, 5, 8], [3, 3, 12], 2), [[0, 2], [], [8, 10]]),
    (lambda: tf.ragged.range(5, [1, 9], [-2, 3]), [[5, 3], [5, 8]]),
    (lambda: tf.ragged.range(0.5, [2]), [[0.5, 1.5]]),
    (lambda: tf.ragged.boolean_mask(x := constant(NESTED), x > 2), [[[], [], [3]], [], NESTED[2]]),
    (lambda: tf.ragged.boolean_mask(constant(ROWS), [True, True, False, False]), ROWS[:2]),
    (lambda: tf.ragged.boolean_mask(CUBE, CUBE[..., 0] > 5), [[], [[6, 7]]]),
    (lambda: tf.ragged.map_flat_values(tf.add_n, [constant([[1], []])] * 2), [[2], []]),
    (lambda: tf.ragged.segment_ids_to_row_splits([0, 0, 2], 4), [0, 2, 2, 3, 3]),
    (lambda: Ragged.from_row_starts([1, 2, 3], [0, 2, 2]), [[1, 2], [], [3]]),
    (lambda: Ragged.from_row_limits([1, 2, 3], [2, 2, 3]), [[1, 2], [], [3]]),
    (lambda: Ragged.from_nested_row_lengths([1, 2, 3], [[2, 0], [1, 2]]), [[[1], [2, 3]], []]),
    (lambda: Ragged.from_nested_value_rowids([1, 2], [[0], [0, 0]], [2, 1]), [[[1, 2]], []]),
    (lambda: Ragged.from_tensor(PADDED, [1, -1, 5]), [[5], [], [0, 0, 0]]),
    (lambda: Ragged.from_tensor(PADDED, padding=0), [[5, 7], [0, 3], []]),
    (lambda: Ragged.from_tensor(CUBE, padding=[6, 7]), [[[0, 1], [2, 3]], [[4, 5]]]),
    (lambda: Ragged.from_tensor(CUBE, ([2, 1], [1, 0, 2])), [[[0], []], [[4, 5]]]),
    (lambda: constant(NESTED).row_lengths(-1), [[2, 0, 1], [], [3]]),
    (lambda: constant(PAIRS, ragged_rank=1).row_lengths(2), [[2], [], [2, 2]]),
    (lambda: constant(PAIRS, ragged_rank=1).bounding_shape([2, 0]), [2, 3]),
  ],
)
def test_values(make, expected):
  assert listed(make()) == expected


@pytest.mark.parametrize(
  ("make", "message"),
  [
    (lambda x: x[:, 0], "Cannot index into an inner ragged"),
    (lambda x: x + x[::-1], "identical ragged splits"),
    (lambda x: x + [[1], [2]], "Unable to broadcast"),  # noqa: RUF005
    (lambda x: x * [1, 2, 3], "Unable to broadcast"),
    (lambda x: tf.ragged.map_flat_values(tf.add, x, x[::-1]), "identical ragged splits"),
    (lambda x: tf.ragged.boolean_mask(x, [True]), "an element for each row"),
    (lambda x: tf.ragged.range(0, [2], 0), "delta != 0"),
    (lambda x: tf.ragged.segment_ids_to_row_splits([-1, 0]), "must not be negative"),
    (tf.reduce_sum, "map_flat_values"),
    (list, "not iterable"),
  ],
)
def test_refusals(make, message):
  with pytest.raises((TypeError, ValueError, tf.errors.InvalidArgumentError), match=message):
    listed(make(constant(ROWS)))


def test_fed_ids_train_their_embeddings():
  ids, table = tf.ragged.placeholder(tf.int32, 2, []), tf.ones([7, 1])
  embedded = tf.ragged.map_flat_values(tf.nn.embedding_lookup, table, ids[..., -1:])
  slope = tf.convert_to_tensor(tf.gradients(embedded.to_tensor(), table)[0])[:, 0]
  assert listed(slope, {ids: tf.ragged.constant_value(NESTED)}) == [0, 0, 1, 1, 0, 0, 1]
  with pytest.raises(TypeError, match="constant_value of ragged_rank 2"):
    listed(slope, {ids: NESTED})
