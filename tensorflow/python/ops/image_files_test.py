import struct
import zlib

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.kernel_tests.mutations import count_refusals

Y, X = np.mgrid[:24, :33]
SMOOTH = np.stack([X * 6, Y * 9, 255 - X * 3 - Y * 4], -1).astype(np.uint8)
PALETTE = np.array([[1, 2, 3], [40, 50, 60], [7, 8, 9], [200, 100, 0]], np.uint8)


@pytest.fixture
def sess():
  with tf.Graph().as_default(), tf.Session() as opened:
    yield opened


def palette_png(width=4):
  chunks = {
    b"IHDR": struct.pack(">IIBBBBB", width, 1, 2, 3, 0, 0, 0),
    b"PLTE": PALETTE.tobytes(),
    b"tRNS": b"\x05",
    b"IDAT": zlib.compress(bytes([0, 0b00011011])),
    b"IEND": b"",
  }
  return b"\x89PNG\r\n\x1a\n" + b"".join(
    struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
    for name, data in chunks.items()
  )


def gif_frame(rows, left=0, disposal=0, interlaced=False):
  """Index 3 is transparent. Clearing the table before each pixel keeps every code at 3 bits."""
  codes = [code for index in np.ravel(rows).tolist() for code in (4, index)] + [5]
  data = sum(code << 3 * i for i, code in enumerate(codes)).to_bytes(len(codes), "little")
  control = b"!\xf9\x04" + bytes([disposal << 2 | 1, 0, 0, 3, 0])
  place = struct.pack("<cHHHHB", b",", left, 0, len(rows[0]), len(rows), interlaced << 6)
  return control + place + bytes([2, len(data)]) + data + b"\0"


def gif(height, width, *frames):
  screen = struct.pack("<6sHHBBB", b"GIF89a", width, height, 0x81, 0, 0)
  return screen + PALETTE.tobytes() + b"".join(frames) + b";"


def bmp(height, width, bits, rows, palette=b""):
  header = struct.pack("<2s8xIIiiHH24x", b"BM", 54 + len(palette), 40, width, height, 1, bits)
  return header + palette + rows


ANIMATION = gif(
  1,
  3,
  gif_frame([[0, 1, 2]]),
  gif_frame([[3, 0]], left=1, disposal=3),
  gif_frame([[2]], disposal=2),
  gif_frame([[3]]),
)
BITMAP = bmp(2, 1, 24, b"\1\2\3\0\4\5\6\0")


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_png_round_trip(sess, dtype, channels):
  image = np.random.default_rng(0).integers(0, np.iinfo(dtype).max, (5, 3, channels), dtype)
  decoded = tf.image.decode_png(tf.image.encode_png(image), dtype=dtype)
  np.testing.assert_array_equal(sess.run(decoded), image)


def test_png_palette(sess):
  rgba = np.column_stack([PALETTE, [5, 255, 255, 255]])
  assert sess.run(tf.image.decode_png(palette_png())).tolist() == [rgba.tolist()]
  wide = tf.image.decode_png(palette_png(), 3, tf.uint16)
  assert sess.run(wide).tolist() == [(rgba[:, :3] * 257).tolist()]


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"chroma_downsampling": False}])
def test_jpeg(sess, options):
  file = sess.run(tf.image.encode_jpeg(SMOOTH, **options))
  whole = sess.run(tf.image.decode_jpeg(file, fancy_upscaling=False))
  assert np.abs(whole.astype(int) - SMOOTH).mean() < 4
  part = tf.image.decode_and_crop_jpeg(file, [17, 19, 5, 9], fancy_upscaling=False)
  np.testing.assert_array_equal(sess.run(part), whole[17:22, 19:28])
  assert sess.run(tf.image.decode_jpeg(file, 1, ratio=2)).shape == (12, 17, 1)
  assert sess.run(tf.image.extract_jpeg_shape(file)).tolist() == [24, 33, 3]
  assert sess.run([tf.io.is_jpeg(file), tf.io.is_jpeg(b"")]) == [True, False]
  with pytest.raises(tf.errors.InvalidArgumentError, match="not within an image of 24 x 33"):
    sess.run(tf.image.decode_and_crop_jpeg(file, [20, 0, 5, 1]))


def test_truncated_jpeg(sess):
  file = sess.run(tf.image.encode_jpeg(SMOOTH))[:-40]
  assert sess.run(tf.image.decode_jpeg(file, try_recover_truncated=True)).shape == SMOOTH.shape
  for options in [{}, {"try_recover_truncated": True, "acceptable_fraction": 0.9}]:
    with pytest.raises(tf.errors.InvalidArgumentError, match="truncated after"):
      sess.run(tf.image.decode_jpeg(file, **options))


def test_jpeg_quality(sess):
  image = SMOOTH / np.float32(255)
  poor = sess.run(tf.image.adjust_jpeg_quality(image, 5))
  np.testing.assert_array_equal(sess.run(tf.image.random_jpeg_quality(image, 5, 6)), poor)
  good = sess.run(tf.image.adjust_jpeg_quality(image, 99))
  assert 3 * abs(good - image).mean() < abs(poor - image).mean()


def test_gif_frames_are_composed(sess):
  expected = PALETTE[np.array([[[0, 1, 2]], [[0, 1, 0]], [[2, 1, 2]], [[0, 1, 2]]])]
  expected[3, 0, 0] = 0
  np.testing.assert_array_equal(sess.run(tf.image.decode_gif(ANIMATION)), expected)
  first = tf.image.decode_image(ANIMATION, expand_animations=False)
  np.testing.assert_array_equal(sess.run(first), expected[0])
  with pytest.raises(tf.errors.InvalidArgumentError, match="Got 4 frames"):
    sess.run(tf.image.decode_jpeg(ANIMATION))


def test_interlaced_gif(sess):
  file = gif(4, 1, gif_frame([[0], [2], [1], [3]], interlaced=True))
  np.testing.assert_array_equal(sess.run(tf.image.decode_png(file))[:, 0], PALETTE)


@pytest.mark.parametrize(
  ("file", "pixels"),
  [
    (BITMAP, [[[6, 5, 4]], [[3, 2, 1]]]),
    (bmp(-2, 1, 32, b"\1\2\3\4\5\6\7\0"), [[[3, 2, 1, 4]], [[7, 6, 5, 0]]]),
    (bmp(1, 2, 8, b"\x09\x80\0\0"), [[[9], [128]]]),
    (bmp(1, 2, 1, b"\x80\0\0\0", b"\1\2\3\0\4\5\6\0"), [[[6, 5, 4], [3, 2, 1]]]),
  ],
)
def test_bmp(sess, file, pixels):
  assert sess.run(tf.image.decode_bmp(file)).tolist() == pixels
  assert sess.run(tf.image.decode_image(file)).tolist() == pixels


@pytest.mark.parametrize(
  ("file", "text"),
  [
    (b"", "got empty file"),
    (b"<html>", "unknown format starting with '<html>'"),
    (palette_png(width=900000), "too short for an image"),
    (bmp(40000, 40000, 8, b""), "Incomplete bmp content"),
    (gif(65535, 65535, gif_frame([[0]])), "too large"),
  ],
  ids=["empty", "text", "png", "bmp", "gif"],
)
def test_refused_before_allocating(sess, file, text):
  with pytest.raises(tf.errors.InvalidArgumentError, match=text):
    sess.run(tf.image.decode_image(file))


def test_damaged_files_fail_in_silence(sess, capfd):
  file = tf.placeholder(tf.string)
  jpegs = sess.run([tf.image.encode_jpeg(SMOOTH, progressive=flag) for flag in (False, True)])
  for data in [*jpegs, palette_png(), ANIMATION, BITMAP]:
    assert count_refusals(sess, tf.image.decode_gif(file).op, file, data) > 90
  for data in jpegs:
    part = tf.image.decode_and_crop_jpeg(file, [17, 19, 5, 9], try_recover_truncated=True)
    assert count_refusals(sess, part, file, data) > 0
  assert capfd.readouterr() == ("", "")
