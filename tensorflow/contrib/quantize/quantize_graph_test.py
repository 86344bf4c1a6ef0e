import numpy as np
import pytest

import tensorflow as tf

slim, quantize = tf.contrib.slim, tf.contrib.quantize
IMAGES = np.random.default_rng(0).normal(size=(8, 5, 5, 3)).astype(np.float32)


def _network(is_training, **norm):
  tf.set_random_seed(1)
  norm = {
    "normalizer_fn": slim.batch_norm,
    "normalizer_params": {"is_training": is_training, **norm},
  }
  a = slim.conv2d(IMAGES, 4, 3, rate=2, scope="a", **norm)
  b = slim.separable_conv2d(a, None, 3, 1, activation_fn=None, scope="b", **norm)
  with tf.name_scope("sum"):
    x = tf.reduce_mean(a + b, [1, 2])
  return tf.identity(slim.fully_connected(x, 2, None, scope="c", **norm))


def _ranges():
  return {
    v.op.name.removesuffix("/min") for v in tf.global_variables() if v.op.name.endswith("/min")
  }


@pytest.mark.parametrize("is_training", [False, True])
def test_folding_keeps_the_values_and_gradients(is_training):
  y = _network(is_training) * 1.0
  weights = tf.trainable_variables()[0]
  with tf.Graph().as_default(), tf.Session() as sess:
    plain = _network(is_training)
    sess.run(tf.global_variables_initializer())
    values = sess.run({v.name: v for v in tf.global_variables()})
    expected = sess.run([plain, *tf.gradients(plain[0], tf.trainable_variables()[0])])
  quantize.create_training_graph(quant_delay=100)
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for variable in slim.get_model_variables():
      variable.load(values[variable.name])
    for actual, wanted in zip(sess.run([y, *tf.gradients(y[0], weights)]), expected):
      np.testing.assert_allclose(actual, wanted, atol=1e-3)


def test_trained_ranges_restore_into_the_eval_graph(tmp_path):
  y = _network(True) * 1.0
  quantize.create_training_graph()
  quantize.create_training_graph()
  names = {f"{layer}/{kind}_quant" for layer in "abc" for kind in ("weights", "act")}
  assert _ranges() == names | {"sum/post_activation_bypass_quant", "mul/activation_Mul_quant"}
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(y)
    low, high = sess.run(["c/act_quant/min:0", "c/act_quant/max:0"])
    path = tf.train.Saver().save(sess, str(tmp_path / "model"))
  with tf.Graph().as_default(), tf.Session() as sess:
    y = _network(False) * 1.0
    quantize.create_eval_graph()
    tf.train.Saver().restore(sess, path)
    levels = y.eval() / ((high - low) / 255)
  np.testing.assert_allclose(levels, levels.round(), atol=1e-3)


def test_frozen_averages_stay():
  _network(True)
  quantize.experimental_create_training_graph(freeze_bn_delay=2)
  (mean,) = slim.get_variables("a/BatchNorm/moving_mean")
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    first, second = (sess.run([mean, tf.get_collection("update_ops")])[0] for _ in range(2))
  assert first.any()
  np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize("fused", [False, True])
def test_what_cannot_be_folded_is_refused(fused):
  _network(tf.placeholder(tf.bool, []) if fused else True, fused=fused)
  with pytest.raises(NotImplementedError, match="a/BatchNorm.* cannot be folded"):
    quantize.create_training_graph()


def test_a_graph_with_an_optimizer_is_refused():
  tf.train.AdamOptimizer().minimize(_network(True))
  with pytest.raises(ValueError, match="Training op found"):
    quantize.create_training_graph()


def _linear(x):
  return slim.conv2d(x, 3, 1, activation_fn=None)


@pytest.mark.parametrize(
  ("build", "names"),
  [
    (lambda a: tf.reshape(a, [-1]) * 2 + 1, "mul/activation_Mul add/activation_Add"),
    (lambda a: tf.nn.relu(a * 2) + tf.tanh(a) * 2, ""),
    (lambda a: a + IMAGES, "post_activation_bypass"),
    (lambda a: _linear(a) + IMAGES, "Conv_1/act add/activation_Add"),
    (lambda a: tf.nn.relu(_linear(a) + _linear(a)), "Conv_1/conv Conv_2/act act"),
  ],
)
def test_ranges_have_tensorflows_names(build, names):
  build(slim.conv2d(IMAGES, 3, 1))
  quantize.create_eval_graph()
  found = {name.removesuffix("_quant") for name in _ranges() if "weights" not in name}
  assert found == {"Conv/act", *names.split()}


def test_activations_in_one_scope_have_a_range_each():
  first = tf.nn.relu(_linear(IMAGES) + IMAGES)
  y = tf.identity(tf.nn.relu(_linear(first) + 100 * IMAGES))
  quantize.create_training_graph()
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(y)
    assert sess.run("act_quant/max:0") < 20 < 200 < sess.run("act_quant_1/max:0")


def test_only_layers_get_symmetric_ranges():
  y = tf.identity(slim.conv2d(IMAGES, 3, 1) * 2)
  quantize.experimental_create_training_graph(activation_bits=6, symmetric=True)
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(y)
    low, high = sess.run(["Conv/act_quant/min:0", "Conv/act_quant/max:0"])
    assert high == pytest.approx(-low * 31 / 32)
    assert sess.run("mul/activation_Mul_quant/min:0") == 0
