import pickle

import tensorflow as tf


def test_specs_compare_by_value():
  spec = tf.TensorSpec([None, 3], "int32", "x")
  assert len({spec, pickle.loads(pickle.dumps(spec)), tf.TensorSpec([None, 3], "int32")}) == 2
  with tf.Graph().as_default():
    assert spec.is_compatible_with(tf.zeros([2, 3], tf.int32))
    assert not spec.is_compatible_with(tf.zeros([2, 3]))
    assert tf.TensorSpec.from_tensor(tf.placeholder(tf.int32, [None, 3], "x")) == spec
