import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import tensorflow as tf

fc = tf.feature_column
WORDS = fc.categorical_column_with_vocabulary_list("words", ["a", "b", "c"])
TABLE = tf.constant_initializer([[1, 2], [3, 4], [5, 6]])


def run(fetches, feed=None):
  with tf.Session() as session:
    session.run([tf.global_variables_initializer(), tf.tables_initializer()])
    return session.run(fetches, feed)


def names():
  return [variable.op.name for variable in tf.global_variables()]


def test_input_layer_joins_columns_in_the_order_of_their_names():
  x = fc.numeric_column("x", 2, normalizer_fn=lambda values: values * 2)
  embedding = fc.embedding_column(WORDS, 2, initializer=TABLE)
  columns = [fc.bucketized_column(x, [2]), x, fc.indicator_column(WORDS), embedding]
  features = {"x": [[0, 1], [2, 0]], "words": [["a", "c", "c"], ["", "unknown", ""]]}
  made = {}
  result = run(fc.input_layer(features, columns, cols_to_vars=made))
  assert_allclose(result[:, :2], [[11 / 3, 14 / 3], [0, 0]], 1e-6)
  assert_array_equal(result[:, 2:], [[1, 0, 2, 0, 2, 1, 0, 0, 1], [0, 0, 0, 4, 0, 0, 1, 1, 0]])
  assert names() == ["input_layer/words_embedding/embedding_weights"]
  assert made[embedding] == tf.model_variables() and made[x] == []


def test_a_weight_of_zero_keeps_its_place():
  column = fc.indicator_column(fc.weighted_categorical_column(WORDS, "w"))
  features = {"words": [["a", "b"], ["c", "c"]], "w": [[0.0, 2.0], [3.0, 4.0]]}
  assert_array_equal(run(fc.input_layer(features, [column])), [[0, 2, 0], [0, 0, 7]])


def test_features_of_unknown_rank():
  words = tf.placeholder(tf.string)
  result = fc.input_layer({"words": words}, [fc.indicator_column(WORDS)])
  assert_array_equal(run(result, {words: ["b", "a"]}), [[0, 1, 0], [1, 0, 0]])


def test_vocabulary_file(tmp_path):
  (tmp_path / "words").write_bytes(b"a\r\nb")
  column = fc.categorical_column_with_vocabulary_file("w", tmp_path / "words", num_oov_buckets=1)
  result = fc.input_layer({"w": ["b", "z", "a"]}, [fc.indicator_column(column)])
  assert_array_equal(run(result).argmax(1), [1, 2, 0])


def test_identity_replaces_or_refuses_strays():
  def encode(default):
    column = fc.categorical_column_with_identity("n", 3, default)
    return run(fc.input_layer({"n": [2, 7]}, [fc.indicator_column(column)]))

  assert_array_equal(encode(1).argmax(1), [2, 1])
  with pytest.raises(tf.errors.InvalidArgumentError, match=r"outside \[0, 3\).*7"):
    encode(None)


def test_hashes_are_those_of_the_string_ops():
  hashed = fc.categorical_column_with_hash_bucket("n", 50, tf.int32)
  cross = fc.crossed_column(["words", "other"], 50)
  features = {"n": [12], "words": ["a"], "other": ["b"]}
  ids = [fc.input_layer(features, [fc.indicator_column(column)]) for column in (hashed, cross)]
  crossed = tf.sparse.cross_hashed([tf.constant([["a"]]), tf.constant([["b"]])], 50)
  expected = [tf.strings.to_hash_bucket_fast(["12"], 50), crossed.values]
  assert_array_equal(np.argmax(run(ids), -1), run(expected))


def test_shared_embeddings_have_one_table():
  other = fc.categorical_column_with_vocabulary_list("other", ["x", "y", "z"])
  columns = fc.shared_embedding_columns([WORDS, other], 2, initializer=TABLE)
  result = fc.input_layer({"words": ["a"], "other": ["z"]}, columns)
  assert_array_equal(run(result), [[5, 6, 1, 2]])
  assert names() == ["input_layer/other_words_shared_embedding/embedding_weights"]


def test_embedding_from_a_checkpoint(tmp_path):
  with tf.Graph().as_default(), tf.Session() as session:
    session.run(tf.get_variable("table", [3, 2], initializer=TABLE).initializer)
    path = tf.train.Saver().save(session, str(tmp_path / "model"))
  column = fc.embedding_column(WORDS, 2, ckpt_to_load_from=path, tensor_name_in_ckpt="table")
  assert_array_equal(run(fc.input_layer({"words": ["b"]}, [column])), [[3, 4]])


def test_linear_model():
  x = fc.numeric_column("x", 2)
  buckets, made = fc.bucketized_column(x, [0]), {}
  features = {"x": [[-1.0, 2.0]], "words": [["a", "c"]]}
  result = fc.linear_model(features, [x, buckets, WORDS], cols_to_vars=made)
  values = {x: [[1], [2]], buckets: [[10], [20], [30], [40]], WORDS: [[100], [200], [300]]}
  feed = {"bias": [0.5]} | values
  with tf.Session() as session:
    session.run([tf.tables_initializer(), *(made[key][0].assign(feed[key]) for key in feed)])
    assert session.run(result) == [[3 + 50 + 400 + 0.5]]
  fc.linear_model(features, [x])
  assert names()[-3:] == [
    "linear_model/bias_weights",
    "linear_model_1/x_1/weights",
    "linear_model_1/bias_weights",
  ]


def test_dense_features_owns_its_weights():
  layer = tf.keras.layers.DenseFeatures([fc.embedding_column(WORDS, 2, initializer=TABLE)])
  results = [layer({"words": tf.constant([word])}) for word in "ac"]
  assert_array_equal(run(results), [[[1, 2]], [[5, 6]]])
  assert [w.op.name for w in layer.weights] == ["dense_features/words_embedding/embedding_weights"]


def test_sequence_features():
  ids = fc.sequence_categorical_column_with_identity("ids", 3)
  columns = [fc.embedding_column(ids, 2, initializer=TABLE), fc.indicator_column(ids)]
  columns.append(fc.sequence_numeric_column("x", default_value=9))
  places = [[0, 0], [0, 1], [1, 0]]
  features = {
    "ids": tf.SparseTensor(places, [2, 0, 1], [3, 2]),
    "x": tf.SparseTensor(places, [0.5, 1.5, 2.5], [3, 2]),
  }
  values, lengths = run(tf.keras.experimental.SequenceFeatures(columns)(features))
  assert_array_equal(lengths, [2, 1, 0])
  assert_array_equal(values[1], [[3, 4, 0, 1, 0, 2.5], [0, 0, 0, 0, 0, 9]])


def test_make_parse_example_spec():
  x = fc.numeric_column("x", 2, default_value=1)
  cross = fc.crossed_column([fc.bucketized_column(x, [0]), "city"], 9)
  assert fc.make_parse_example_spec([cross, fc.weighted_categorical_column(WORDS, "w")]) == {
    "x": tf.FixedLenFeature((2,), tf.float32, (1, 1)),
    "city": tf.VarLenFeature(tf.string),
    "words": tf.VarLenFeature(tf.string),
    "w": tf.VarLenFeature(tf.float32),
  }


@pytest.mark.parametrize(
  "call, error, message",
  [
    (lambda: fc.numeric_column("x", 0), ValueError, "greater than 0"),
    (lambda: fc.numeric_column("x", 1.5), TypeError, "must be integer"),
    (lambda: fc.numeric_column("x", 2, [1, 2, 3]), ValueError, "shape of default_value"),
    (lambda: fc.numeric_column("x", dtype=tf.string), ValueError, "convertible to float"),
    (lambda: fc.bucketized_column(fc.numeric_column("x"), [1, 1]), ValueError, "sorted"),
    (lambda: fc.categorical_column_with_vocabulary_list("w", "aa"), ValueError, "Duplicate"),
    (lambda: fc.crossed_column(["x"], 5), ValueError, "length > 1"),
    (lambda: fc.embedding_column(WORDS, 0), ValueError, "Invalid dimension"),
    (lambda: fc.input_layer({}, [WORDS]), ValueError, "embedding_column or indicator_column"),
    (lambda: fc.input_layer({}, []), ValueError, "must not be empty"),
    (lambda: fc.linear_model({}, [WORDS]), ValueError, "words is not in features"),
    (lambda: fc.linear_model({"words": [1]}, [WORDS]), ValueError, "must be compatible"),
    (lambda: fc.linear_model({"words": "a"}, [WORDS]), ValueError, "rank 0"),
    (lambda: fc.linear_model({}, [WORDS, WORDS]), ValueError, "Duplicate feature column"),
  ],
)
def test_mistakes(call, error, message):
  with pytest.raises(error, match=message):
    call()


@pytest.mark.parametrize("text", [b"a\nb\n\n", b"\xef\xbb\xbfa\r\nb\r\n\r\n"])
def test_a_vocabulary_may_end_in_blank_lines(tmp_path, text):
  (tmp_path / "words").write_bytes(text)
  column = fc.categorical_column_with_vocabulary_file("k", tmp_path / "words")
  assert_array_equal(run(fc.input_layer({"k": ["b"]}, fc.indicator_column(column))), [[0, 1]])
