import numpy as np
import pytest

import tensorflow as tf

TABLE = np.arange(14.0).reshape(7, 2)


def run(fetches):
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    return sess.run(fetches)


@pytest.mark.parametrize("count", [1, 2, 3, 7, 9])
def test_any_sharding_reads_the_same_rows(count):
  ids = np.array([[6, 0, 3, 3], [1, 2, 4, 5]])
  dealt, runs = [TABLE[i::count] for i in range(count)], np.array_split(TABLE, count)
  for rows in tf.nn.embedding_lookup(dealt, ids), tf.nn.embedding_lookup(runs, ids, "div"):
    assert rows.shape.as_list() == [2, 4, 2]
    np.testing.assert_array_equal(run(rows), TABLE[ids])


@pytest.mark.parametrize("use_resource", [False, True])
def test_gradient_of_a_variable_is_sparse(use_resource):
  table = tf.Variable(TABLE, use_resource=use_resource)
  (grad,) = run(tf.gradients(tf.nn.embedding_lookup(table, [5, 1]), table))
  assert grad.indices.tolist() == [5, 1]


def test_partitioned_variable():
  table = tf.get_variable("t", initializer=TABLE, partitioner=tf.fixed_size_partitioner(3))
  np.testing.assert_array_equal(run(tf.nn.embedding_lookup(table, [6, 2], "div")), TABLE[[6, 2]])


def test_max_norm_shortens_only_long_rows():
  rows = run(tf.nn.embedding_lookup(TABLE, [0, 2], max_norm=2.0))
  np.testing.assert_allclose(rows, [TABLE[0], TABLE[2] * 2 / 41**0.5])


@pytest.mark.parametrize(("combiner", "divisor"), [("sum", 1), ("mean", 7), ("sqrtn", 5)])
def test_sparse_lookup(combiner, divisor):
  ids, weights = (tf.SparseTensor([[1, 0], [1, 1]], values, [2, 2]) for values in ([6, 2], [3, 4]))
  rows = run(tf.nn.embedding_lookup_sparse(TABLE, ids, weights, combiner=combiner))
  np.testing.assert_allclose(rows, [[0, 0], (3 * TABLE[6] + 4 * TABLE[2]) / divisor])


@pytest.mark.parametrize(("default_id", "default"), [(None, [0, 0]), (2, TABLE[2])])
def test_safe_lookup_drops_bad_entries_and_fills_empty_rows(default_id, default):
  indices = [[0, 0, 0], [0, 0, 1], [0, 0, 2], [0, 1, 0], [1, 0, 1]]
  ids = tf.SparseTensor(indices, [1, 5, 3, -1, 6], [2, 2, 3])
  weights = tf.SparseTensor(indices, [1.0, -1.0, 3.0, 1.0, 2.0], [2, 2, 3])
  rows = tf.nn.safe_embedding_lookup_sparse(TABLE, ids, weights, default_id=default_id)
  assert rows.shape == [2, 2, 2]
  expected = [[(TABLE[1] + 3 * TABLE[3]) / 4, default], [TABLE[6], default]]
  np.testing.assert_allclose(run(rows), expected)


def test_safe_lookup_of_a_batch_without_columns():
  ids = tf.SparseTensor(np.zeros([0, 2], np.int64), np.zeros([0], np.int64), [3, 0])
  assert run(tf.nn.safe_embedding_lookup_sparse(TABLE, ids)).tolist() == [[0, 0]] * 3
