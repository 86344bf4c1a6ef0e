import io
import wave

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.kernel_tests.mutations import count_refusals
from tensorflow.python.ops import gen_audio_ops


@pytest.fixture
def sess():
  with tf.Graph().as_default(), tf.Session() as opened:
    yield opened


def wav(levels):
  file = io.BytesIO()
  with wave.open(file, "wb") as writer:
    writer.setparams((len(levels[0]), 2, 8000, 0, "NONE", ""))
    writer.writeframes(np.array(levels, "<i2").tobytes())
  return file.getvalue()


def test_encoding_clips(sess):
  file = tf.audio.encode_wav([[0.5, -2], [1, np.nan]], 8000)
  assert sess.run(file) == wav([[16384, -32768], [32767, 0]])


def test_decoding_skips_chunks_and_pads(sess):
  file = wav([[16384, -32768]])
  file = file[:36] + b"LIST\3\0\0\0abc\0" + file[36:]
  audio, rate = sess.run(tf.audio.decode_wav(file, desired_channels=3, desired_samples=2))
  assert (audio.tolist(), rate) == ([[0.5, -1, -1], [0, 0, 0]], 8000)


def test_damaged_wav(sess):
  file = tf.placeholder(tf.string)
  assert count_refusals(sess, tf.audio.decode_wav(file), file, wav([[1, 2]] * 4)) > 100


def test_spectrogram(sess):
  sound = np.random.default_rng(0).uniform(-1, 1, (20, 2)).astype(np.float32)
  frames = np.lib.stride_tricks.sliding_window_view(sound.T, 5, axis=1)[:, ::3]
  expected = abs(np.fft.rfft(frames * np.hanning(6)[:-1], 8))
  spectrogram = gen_audio_ops.audio_spectrogram(sound, 5, 3)
  np.testing.assert_allclose(sess.run(spectrogram), expected, atol=1e-6)
  assert sess.run(gen_audio_ops.audio_spectrogram(sound, 21, 3)).shape == (2, 0, 17)


def test_mfcc_equals_tensorflows(sess):
  powers = np.arange(1, 18, dtype=np.float32).reshape(1, 1, 17)
  cepstrum = gen_audio_ops.mfcc(powers, 8000, filterbank_channel_count=4, dct_coefficient_count=3)
  np.testing.assert_allclose(sess.run(cepstrum), [[[5.296, -1.43043, -0.05321]]], atol=1e-5)
