import io
import sys
import wave

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.kernel_tests.op_case import REAL_TYPES


def values(op):
  with tf.Session() as session:
    return tf.Summary.FromString(session.run(op)).value


def pixels(value):
  with tf.Session() as session:
    return session.run(tf.image.decode_png(value.image.encoded_image_string))


@pytest.mark.parametrize("dtype", REAL_TYPES, ids=lambda dtype: dtype.name)
def test_scalars_and_histograms_take_every_real_type(dtype):
  x = tf.cast([3, 5], dtype)
  scalar, histogram = values(
    tf.summary.merge([tf.summary.scalar("s", x[0]), tf.summary.histogram("h", x)])
  )
  assert (scalar.tag, scalar.simple_value) == ("s", 3)
  h = histogram.histo
  assert (h.min, h.max, h.num, h.sum, h.sum_squares) == (3, 5, 2, 8, 34)


def test_a_name_may_start_with_any_character():
  tags = [values(tf.summary.scalar(name, 1))[0].tag for name in ("écart", "损失", "-x")]
  assert tags == ["summary_cart", "summary__", "summary-x"]


def test_tags_are_cleaned_scoped_and_unique():
  with tf.name_scope("outer"):
    tf.summary.scalar("a b:é", 1)
    tf.summary.scalar("/x", 1, family="kin")
    tf.summary.scalar("x", 1, family="kin")
    tf.summary.scalar("private", 1, collections=["mine"])
  tags = [value.tag for value in values(tf.summary.merge_all())]
  assert tags == ["outer/a_b__", "kin/outer/kin/x", "kin/outer/kin/x_1"]
  assert len(values(tf.summary.merge_all(scope="outer/kin"))) == 2
  assert values(tf.summary.merge_all("mine"))[0].tag == "outer/private"
  assert tf.summary.merge_all("nothing") is None


def test_histogram_buckets_are_those_of_a_search():
  positive = [1e-12]
  while positive[-1] * 1.1 < 1e20:
    positive.append(positive[-1] * 1.1)
  positive.append(sys.float_info.max)
  limits = np.concatenate([np.negative(positive[::-1]), [0], positive])
  edges = limits[1:-1]
  random = np.random.RandomState(0)
  spread = random.choice([-1, 1], 300) * 10 ** random.uniform(-20, 30, 300)
  for x in (edges, edges[::3] * (1 + 3e-16), edges[::2] * (1 - 3e-16), spread):
    histogram = values(tf.summary.histogram("h", tf.constant(x)))[0].histo
    expected = np.bincount(np.searchsorted(limits, x, side="right"), minlength=len(limits))
    kept = (expected > 0) | np.append(expected[1:] > 0, True)
    assert list(histogram.bucket_limit) == limits[kept].tolist()
    assert list(histogram.bucket) == expected[kept].tolist()


def test_an_empty_histogram_has_one_empty_bucket():
  histogram = values(tf.summary.histogram("h", tf.zeros([0])))[0].histo
  assert (histogram.num, list(histogram.bucket)) == (0, [0])


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize(
  ("image", "expected"),
  [
    ([[0], [0.3], [1]], [[0], [76], [255]]),
    ([[-1], [0], [0.3], [2]], [[64], [128], [147], [255]]),
    ([[1e-7], [0]], [[0], [0]]),
    ([[np.nan, 9, 1], [0.5, 1, 0.25]], [[255, 0, 0], [127, 255, 63]]),
    ([[np.inf, 0, 0, 0]], [[255, 0, 0, 255]]),
  ],
)
def test_float_images_are_scaled(image, expected, dtype):
  (value,) = values(tf.summary.image("i", np.array([[image]], dtype), max_outputs=1))
  assert value.tag == "i/image"
  assert pixels(value).tolist() == [expected]


def test_byte_images_are_kept():
  images = np.random.RandomState(0).randint(256, size=[4, 5, 6, 3], dtype=np.uint8)
  found = values(tf.summary.image("i", images))
  assert [value.tag for value in found] == ["i/image/0", "i/image/1", "i/image/2"]
  assert (found[2].image.height, found[2].image.width, found[2].image.colorspace) == (5, 6, 3)
  np.testing.assert_array_equal(pixels(found[2]), images[2])


def test_audio_is_a_wav_file():
  clips = [[[0, 0]], [[0.5, 2]]]
  old = tf.raw_ops.AudioSummary(tag="a", tensor=clips, sample_rate=8000)
  for op in (tf.summary.audio("a", clips, 8000), old):
    _, value = values(op)
    assert (value.tag, value.audio.num_channels, value.audio.length_frames) == ("a/audio/1", 2, 1)
    with wave.open(io.BytesIO(value.audio.encoded_audio_string)) as file:
      assert file.getframerate() == 8000
      assert np.frombuffer(file.readframes(1), "<i2").tolist() == [16384, 32767]


def test_tensors_and_text_are_kept_whole():
  tf.summary.text("text", tf.constant(["<b>é", ""]))
  tf.summary.tensor_summary("tensor", [[1, 2]], "about", display_name="shown")
  old = tf.raw_ops.TensorSummary(tensor=7, description='{"typeHint": "x"}', name="old")
  text, tensor, untagged, _ = values(tf.summary.merge([tf.summary.merge_all(), old, old]))
  assert text.metadata.plugin_data.plugin_name == "text"
  assert tf.make_ndarray(text.tensor).tolist() == ["<b>é".encode(), b""]
  assert (tensor.metadata.summary_description, tensor.metadata.display_name) == ("about", "shown")
  assert tf.make_ndarray(tensor.tensor).tolist() == [[1, 2]]
  assert (untagged.node_name, tf.make_ndarray(untagged.tensor)) == ("old", 7)
  assert tf.summary.get_summary_description(old.op.node_def).type_hint == "x"
  with pytest.raises(ValueError, match="to have dtype string"):
    tf.summary.text("number", tf.constant(1))


@pytest.mark.parametrize(
  ("build", "message"),
  [
    (lambda: tf.summary.scalar("s", [1.0]), r"not the same shape: \[\] != \[1\] \(tag 's'\)"),
    (lambda: tf.raw_ops.ScalarSummary(tags=b"\xff", values=1), "is not UTF-8"),
    (lambda: tf.raw_ops.HistogramSummary(tag=["a", "b"], values=1.0), "tag must be scalar"),
    (lambda: tf.summary.histogram("h", [np.nan]), "Nan in summary histogram for: h"),
    (lambda: tf.summary.histogram("h", [-np.inf]), "Infinity in summary histogram for: h"),
    (lambda: tf.summary.image("i", tf.zeros([1, 1, 1, 2])), "last dim 1, 3, or 4"),
    (lambda: tf.summary.image("i", tf.zeros([1, 0, 1, 1])), "non-zero dims"),
    (lambda: tf.summary.audio("a", [0.0], 10), "3-D or 2-D"),
    (lambda: tf.summary.audio("a", [[0.0]], 0), "sample_rate must be > 0"),
    (lambda: tf.summary.audio("a", [[0.0]], tf.zeros([0])), "sample_rate must be scalar"),
    (lambda: tf.summary.merge([tf.summary.scalar("s", 1)] * 2), "Duplicate tag s"),
    (lambda: tf.summary.merge([b"\xff"]), "Could not parse"),
  ],
)
def test_a_bad_summary_fails_only_when_it_is_run(build, message):
  op = build()
  with pytest.raises(tf.errors.InvalidArgumentError, match=message):
    values(op)
