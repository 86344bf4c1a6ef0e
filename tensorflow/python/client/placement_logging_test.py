import tensorflow as tf


def test_only_later_sessions_log(capfd):
  for enabled in True, False:
    tf.debugging.set_log_device_placement(enabled)
    assert tf.debugging.get_log_device_placement() is enabled
    with tf.Graph().as_default(), tf.Session() as sess:
      sess.run(tf.random_uniform([], name="noise"))
    assert ("noise" in capfd.readouterr().out) is enabled
