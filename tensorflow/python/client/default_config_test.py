import pytest

import tensorflow as tf
from tensorflow.python.client import default_config


def test_only_later_sessions_log(capfd):
  for enabled in True, False:
    tf.debugging.set_log_device_placement(enabled)
    assert tf.debugging.get_log_device_placement() is enabled
    with tf.Graph().as_default(), tf.Session() as sess:
      sess.run(tf.random_uniform([], name="noise"))
    assert ("noise" in capfd.readouterr().out) is enabled


def test_soft_placement_for_sessions_without_a_config():
  with tf.device("/gpu:99"):
    x = tf.square(tf.placeholder_with_default(3, []))
  tf.config.set_soft_device_placement(True)
  try:
    assert tf.config.get_soft_device_placement()
    with tf.Session():
      assert x.eval() == 9
  finally:
    tf.config.set_soft_device_placement(False)


def test_threads():
  threading = tf.config.threading
  threading.set_intra_op_parallelism_threads(2)
  threading.set_inter_op_parallelism_threads(1)
  try:
    sent = tf.ConfigProto.FromString(default_config.serialized())
    assert sent.intra_op_parallelism_threads == threading.get_intra_op_parallelism_threads() == 2
    assert sent.inter_op_parallelism_threads == threading.get_inter_op_parallelism_threads() == 1
  finally:
    default_config.config().Clear()


def test_the_optimizers_options():
  optimizer, given = tf.config.optimizer, {"layout_optimizer": False, "min_graph_nodes": 3}
  try:
    assert not optimizer.get_jit()
    optimizer.set_jit(True)
    optimizer.set_experimental_options(given)
    assert optimizer.get_jit()
    assert optimizer.get_experimental_options().items() > given.items()
    assert tf.Session().run(tf.constant(1)) == 1
    with pytest.raises(ValueError, match="no option 'folding'"):
      optimizer.set_experimental_options({"folding": True})
  finally:
    default_config.config().Clear()
