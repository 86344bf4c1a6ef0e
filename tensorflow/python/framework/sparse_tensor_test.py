import pytest

import tensorflow as tf


def test_sparse_tensor():
  sparse = tf.convert_to_tensor_or_sparse_tensor(tf.SparseTensorValue([[0, 1]], [5], [2, 3]))
  assert (sparse.shape, sparse.dtype, sparse.indices.dtype) == ([2, 3], tf.int32, tf.int64)
  with tf.Session():
    assert [part.tolist() for part in sparse.eval()] == [[[0, 1]], [5], [2, 3]]
  with pytest.raises(ValueError, match="not compatible"):
    tf.SparseTensor([[0, 1]], [5, 6], [2, 3])


def test_indexed_slices_add_up_when_made_dense():
  slices = tf.IndexedSlices(tf.constant([1.0, 2.0]), tf.constant([1, 1]), tf.constant([3]))
  assert tf.convert_to_tensor_or_indexed_slices(slices) is slices
  with tf.Session():
    assert tf.convert_to_tensor(-slices).eval().tolist() == [0, -3, 0]
