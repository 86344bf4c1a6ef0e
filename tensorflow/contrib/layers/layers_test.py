import numpy as np
import pytest

import tensorflow as tf
from tensorflow.contrib import framework, layers

X = np.random.RandomState(0).randn(2, 6, 6, 4).astype(np.float32)


def shapes():
  return {v.op.name: v.shape.as_list() for v in tf.model_variables()}


def run(fetches):
  with tf.Session() as session:
    session.run([tf.global_variables_initializer(), tf.tables_initializer()])
    return session.run(fetches)


@pytest.mark.parametrize(
  ("layer", "expected"),
  [
    (lambda: layers.conv2d(X, 3, [2, 2.0]), {"Conv/weights": [2, 2, 4, 3], "Conv/biases": [3]}),
    (
      lambda: layers.conv2d_transpose(X, 3, 2, biases_initializer=None),
      {"Conv2d_transpose/weights": [2, 2, 3, 4]},
    ),
    (
      lambda: layers.separable_conv2d(X, None, 3, 2, scope="s"),
      {"s/depthwise_weights": [3, 3, 4, 2], "s/biases": [8]},
    ),
    (
      lambda: layers.linear(X, 2, normalizer_fn=layers.layer_norm, scope="s"),
      {"s/weights": [4, 2], "s/LayerNorm/beta": [2], "s/LayerNorm/gamma": [2]},
    ),
    (
      lambda: layers.repeat(X, 2, layers.bias_add, scope="r"),
      {"r/r_1/biases": [4], "r/r_2/biases": [4]},
    ),
  ],
)
def test_variables(layer, expected):
  layer()
  assert shapes() == expected


def test_reuse_adds_no_variable_or_penalty():
  options = {
    "scope": "c",
    "weights_regularizer": layers.l2_regularizer(0.1),
    "variables_collections": ["mine"],
  }
  with framework.arg_scope([framework.model_variable], device="/cpu:0"):
    first, second = run([layers.conv2d(X, 3, 3, reuse=reuse, **options) for reuse in (None, True)])
  np.testing.assert_array_equal(first, second)
  assert [v.device for v in tf.get_collection("mine")] == ["/device:CPU:0"] * 2
  assert len(tf.losses.get_regularization_losses()) == 1
  with pytest.raises(ValueError, match="c/weights already exists"):
    layers.conv2d(X, 3, 3, **options)


@pytest.mark.parametrize("collection", [None, tf.GraphKeys.UPDATE_OPS, "mine"])
def test_batch_norm_moves_averages_only_in_training(collection):
  training = tf.placeholder(tf.bool, [])
  y = layers.batch_norm(X, 0.5, is_training=training, updates_collections=collection)
  mean = framework.get_unique_variable("BatchNorm/moving_mean")
  with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    for flag in False, True, False:
      session.run([y, tf.get_collection(collection or "none")], {training: flag})
    np.testing.assert_allclose(mean.eval(), X.mean((0, 1, 2)) / 2, atol=1e-6)


def test_group_norm_spans_instance_and_layer_norm():
  values = run(
    [
      layers.group_norm(X, 4),
      layers.instance_norm(X),
      layers.group_norm(X, 1),
      layers.layer_norm(X),
    ]
  )
  np.testing.assert_allclose(values[::2], values[1::2], atol=1e-5)


def test_optimize_loss_clips():
  w, step = tf.Variable([3.0, 4.0]), tf.train.create_global_step()
  loss = layers.optimize_loss(tf.nn.l2_loss(w), step, 0.5, "SGD", clip_gradients=1.0)
  with tf.control_dependencies([loss]):
    fetches = [w.read_value(), step.read_value()]
  after, steps = run(fetches)
  assert (after.tolist(), steps) == (pytest.approx([2.7, 3.6]), 1)


def test_memory_saving_gradients_equal_plain_ones():
  x, side = tf.constant(X[0, 0]), tf.constant(X[1, 0])

  def model(saves):
    def f(a, sides):
      return tf.layers.dense(a * sides[0], 4, tf.tanh, name="d")

    with tf.variable_scope("m", reuse=tf.AUTO_REUSE):
      y1, y2 = layers.rev_block(x, x * 2, f, tf.sin, 2, [side], is_training=saves)
      head = lambda a: layers.linear(a, 2, scope="head")  # noqa: E731
      y = (layers.recompute_grad(head) if saves else head)(y1 * y2)
    return tf.gradients(y, [x, side, *tf.trainable_variables()])

  for saved, plain in zip(*run([model(True), model(False)])):
    np.testing.assert_allclose(saved, plain, atol=1e-3)


@pytest.mark.parametrize(
  ("make", "message"),
  [
    (lambda: layers.conv2d(X[0], 3, 3), "rank 4, got 3"),
    (lambda: layers.max_pool2d(X[0], 2), "rank 4"),
    (lambda: layers.conv2d(X, 3, 3, data_format="x"), "data_format"),
    (lambda: layers.group_norm(X, 3), "3 groups"),
    (lambda: layers.l2_regularizer(1), "integer"),
    (lambda: layers.optimize_loss(1.0, None, 0.1, "Eve"), "Eve"),
  ],
)
def test_bad_arguments(make, message):
  with pytest.raises(ValueError, match=message):
    make()


def test_feature_columns():
  features = {"a": tf.constant([[2.0]]), "z": tf.constant([[5, 6]], tf.int64)}
  number = layers.real_valued_column("a")
  ids = layers.sparse_column_with_integerized_feature("z", 3, combiner="mean")
  dense = layers.input_from_feature_columns(features, [number, layers.one_hot_column(ids)])
  layers.weighted_sum_from_feature_columns(features, [number, ids], 2, scope="s")
  assert shapes() == {"s/a/weight": [1, 2], "s/z/weights": [3, 2], "s/bias_weight": [2]}
  assert run(dense).tolist() == [[1, 0, 1, 2]]


def test_inputs_are_in_tensorflows_order():
  hashed = [layers.sparse_column_with_hash_bucket(name, 2) for name in ("a", "a_b", "z")]
  keyed = layers.sparse_column_with_keys("b", ["x"])
  numbers = [layers.real_valued_column(name) for name in ("r", "r2")]
  cross = layers.crossed_column([layers.crossed_column(hashed[::2], 2), keyed], 2)
  columns = [
    *(layers.bucketized_column(number, [0]) for number in numbers),
    *(layers.embedding_column(column, 1) for column in [cross, *hashed, keyed]),
    layers.one_hot_column(hashed[0]),
    *numbers,
  ]
  features = dict.fromkeys(["a", "a_b", "b", "z"], tf.constant([["x"]]))
  features |= dict.fromkeys(["r", "r2"], tf.ones([1, 1]))
  outputs = {}
  layers.input_from_feature_columns(features, columns[::-1], cols_to_outs=outputs)
  assert list(outputs) == columns
  assert (cross.name, columns[-3].name) == ("a_X_z_X_b", "a_one_hot")
  with pytest.raises(ValueError, match="takes no embedding.*a_embedding"):
    layers.weighted_sum_from_feature_columns(features, columns[3:4], 1)


def test_a_table_that_many_share_is_named_after_three():
  columns = [layers.sparse_column_with_hash_bucket(name, 4) for name in "badc"]
  features = dict.fromkeys("abcd", tf.constant([["x"]]))
  layers.input_from_feature_columns(
    features, layers.shared_embedding_columns(columns, 2), scope="s"
  )
  assert shapes() == {"s/a_shared_embedding/a_b_c_plus_1_others_shared_embedding": [4, 2]}


@pytest.mark.parametrize(("hash_key", "buckets"), [(None, [1208, 490]), (77, [1722, 1417])])
def test_crosses_fall_in_tensorflows_buckets(hash_key, buckets):
  features = {
    "a": layers.dense_to_sparse([["x", "y"], ["z", ""]], ""),
    "b": layers.dense_to_sparse([["p", ""], ["q", "r"]], ""),
  }
  columns = [layers.sparse_column_with_hash_bucket(name, 10) for name in "ba"]
  cross = layers.crossed_column(columns, 1000, hash_key=hash_key)
  ids = layers.transform_features(features, [cross])[cross]
  assert run(tf.sparse.reduce_sum(ids, 1)).tolist() == buckets
