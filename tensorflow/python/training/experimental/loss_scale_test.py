import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.client import default_config

scaling = tf.train.experimental


@pytest.mark.parametrize("use_resource", [False, True])
def test_a_dynamic_scale_skips_bad_steps_and_adapts(use_resource):
  w, x = tf.Variable([1.0], name="w", use_resource=use_resource), tf.placeholder(tf.float32, [])
  scale, count = scaling.DynamicLossScale(4, 2), tf.train.create_global_step()
  opt = scaling.MixedPrecisionLossScaleOptimizer(tf.train.MomentumOptimizer(0.125, 0.5), scale)
  step = opt.minimize(tf.gather(w, 0) * x, count)
  state = [w[0], scale(), count]
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for value, expected in [
      (1, [0.875, 4, 1]),
      (1, [0.6875, 8, 2]),
      (1, [0.46875, 8, 3]),
      (np.inf, [0.46875, 4, 3]),
      (np.nan, [0.46875, 2, 3]),
      (np.inf, [0.46875, 1, 3]),
      (np.inf, [0.46875, 1, 3]),
      (1, [0.234375, 1, 4]),
      (1, [-0.0078125, 2, 5]),
    ]:
      sess.run(step, {x: value})
      assert sess.run(state) == expected
  names = ["w", "current_loss_scale", "good_steps", "global_step", "w/Momentum"]
  assert [variable.op.name for variable in tf.global_variables()] == names


def test_scaling_saves_a_gradient_that_float16_loses():
  w = tf.Variable(1.0)
  loss = tf.cast(tf.cast(w, tf.float16), tf.float32) * 2.0**-30
  plain = tf.train.GradientDescentOptimizer(1)
  scaled = scaling.MixedPrecisionLossScaleOptimizer(plain, 2**20)
  with tf.Session() as sess:
    sess.run(w.initializer)
    assert sess.run([opt.compute_gradients(loss)[0][0] for opt in (plain, scaled)]) == [0, 2.0**-30]
    sess.run(scaled.apply_gradients([(tf.constant(3.0), w)]))
    assert sess.run(w) == -2


def test_the_scale_stays_finite():
  scale = scaling.DynamicLossScale.from_config(scaling.DynamicLossScale(2.0**127, 1).get_config())
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    assert sess.run(scale.update([None]))[1]
    assert sess.run(scale()) == 2.0**127


def test_a_checkpoint_has_the_scale_and_the_optimizers_state(tmp_path):
  w = tf.Variable(1.0)
  try:
    opt = scaling.enable_mixed_precision_graph_rewrite(tf.train.AdamOptimizer())
    assert tf.config.optimizer.get_experimental_options()["auto_mixed_precision"]
    opt.minimize(w * w)
    with tf.Session() as sess:
      sess.run(tf.global_variables_initializer())
      path = tf.train.Checkpoint(w=w, opt=opt).save(tmp_path / "model")
    scaling.disable_mixed_precision_graph_rewrite()
    assert not tf.config.optimizer.get_experimental_options()["auto_mixed_precision"]
  finally:
    default_config.config().Clear()
  names = {name.partition("/.ATTRIBUTES")[0] for name, _ in tf.train.list_variables(path)}
  assert names > {"opt/loss_scale/good_steps", "opt/beta1_power", "w/.OPTIMIZER_SLOT/opt/m"}


@pytest.mark.parametrize(("given", "message"), [(0.5, "at least 1"), ("auto", "'auto'")])
def test_bad_scales(given, message):
  with pytest.raises(ValueError, match=message):
    scaling.MixedPrecisionLossScaleOptimizer(tf.train.AdamOptimizer(), given)
