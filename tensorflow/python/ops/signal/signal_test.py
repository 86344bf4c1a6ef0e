"""tf.signal, against NumPy and against the definitions."""

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.kernel_tests.slopes import check_slope, draw

RNG = np.random.default_rng(0)


@pytest.fixture(autouse=True)
def session():
  with tf.Graph().as_default(), tf.Session() as sess:
    yield sess


def check(tensor, expected, tolerance=1e-4):
  assert tensor.shape.as_list() == list(np.shape(expected))
  np.testing.assert_allclose(tensor.eval(), expected, rtol=tolerance, atol=tolerance)


def test_fft_of_any_length():
  x = tf.placeholder(tf.complex128)
  y = tf.fft(x)
  for length in [*range(1, 70), 1001, 1024, 2 * 3 * 5 * 7 * 11 * 13, 65537]:
    value = draw(RNG, [length], np.complex128)
    np.testing.assert_allclose(y.eval({x: value}), np.fft.fft(value), rtol=0, atol=1e-10)


@pytest.mark.parametrize("lengths", [None, [2, 4], [5, 13]])
def test_real_transforms_cut_and_pad(lengths):
  x, z = draw(RNG, (2, 3, 6), np.float32), draw(RNG, (2, 3, 6), np.complex64)
  check(tf.signal.rfft2d(x, lengths), np.fft.rfft2(x, lengths))
  check(tf.signal.irfft2d(z, lengths), np.fft.irfft2(z, lengths))


def test_empty_real_transforms():
  check(tf.signal.rfft([1.0, 2], [0]), np.zeros(0))
  check(tf.signal.rfft(np.zeros(0, np.float32), [4]), np.zeros(3))
  check(tf.signal.irfft([1j]), np.zeros(0))


@pytest.mark.parametrize("static", [False, True])
@pytest.mark.parametrize(("suffix", "axes"), [("", 1), ("2d", 2), ("3d", 3)])
def test_fft_gradients(suffix, axes, static):
  def check_linear(name, dtype, *lengths):
    transform = getattr(tf.signal, name + suffix)
    check_slope(lambda x: transform(x, *lengths), draw(RNG, (2, 3, 4), dtype), 1, 1e-3, static)

  check_linear("fft", np.complex128)
  check_linear("ifft", np.complex128)
  for lengths in [2, 2, 2], [3, 4, 9]:
    check_linear("rfft", np.float32, lengths[-axes:])
    check_linear("irfft", np.complex64, lengths[-axes:])


def test_frames():
  x = np.arange(10).reshape(5, 2)
  check(tf.signal.frame(x, 3, 2, axis=0), [x[:3], x[2:]])
  check(tf.signal.frame(x[:, 0], 3, 2, True, -1), [[0, 2, 4], [4, 6, 8], [8, -1, -1]])
  check(tf.signal.frame(x, 7, 2), np.zeros((5, 0, 7)))
  check(tf.signal.overlap_and_add(tf.ones([1, 2, 2]), 3), [[1, 1, 0, 1, 1]])


def test_windows():
  check(tf.signal.hann_window(6), np.hanning(7)[:-1])
  check(tf.signal.hann_window(5), np.hanning(5))
  check(tf.signal.hann_window(1), [1])
  check(tf.signal.hamming_window(6, periodic=False), np.hamming(6))


def test_stft_and_its_inverse():
  x = draw(RNG, (2, 30), np.float32)
  spectra = tf.signal.stft(x, 6, 2)
  frames = np.lib.stride_tricks.sliding_window_view(x, 6, -1)[:, ::2]
  check(spectra, np.fft.rfft(frames * np.hanning(7)[:-1], 8))
  fed = tf.signal.stft(x, tf.placeholder_with_default(6, []), 2)
  np.testing.assert_array_equal(fed.eval(), spectra.eval())
  restored = tf.signal.inverse_stft(spectra, 6, 2, window_fn=tf.signal.inverse_stft_window_fn(2))
  check(restored[:, 6:-6], x[:, 6:-6])
  assert tf.signal.stft(tf.placeholder(tf.float32, [2, None]), 6, 2).shape.as_list() == [2, None, 5]
  check_slope(lambda x: tf.signal.inverse_stft(tf.signal.stft(x, 6, 2), 6, 2), x, 1, 1e-3, False)


def test_dct():
  x, k = draw(RNG, (2, 5), np.float32), np.arange(5)
  basis = np.cos(np.pi * np.outer(2 * k + 1, k) / 10)
  check(tf.signal.dct(x, 1), x * [1, 2, 2, 2, 1] @ np.cos(np.pi * np.outer(k, k) / 4))
  check(tf.signal.dct(x), 2 * x @ basis)
  check(tf.signal.dct(x[:, :3], n=5), 2 * x[:, :3] @ basis[:3])
  check(tf.signal.dct(x, 3), x * [1, 2, 2, 2, 2] @ basis.T)
  check(tf.signal.dct(x, norm="ortho"), x @ basis / np.linalg.norm(basis, axis=0))
  check(tf.signal.idct(tf.signal.dct(x, norm="ortho"), norm="ortho"), x)
  check(tf.signal.mfccs_from_log_mel_spectrograms(x), 2 * x @ basis / np.sqrt(10))


def test_mel_bands_are_triangles():
  mels = 1127 * np.log1p(np.linspace(0, 4000, 129) / 700)
  edges = np.linspace(*1127 * np.log1p(np.array([125, 3800]) / 700), 22)
  bands = [np.interp(mels, edges[i : i + 3], [0, 1, 0]) for i in range(20)]
  check(tf.signal.linear_to_mel_weight_matrix(), np.transpose(bands))


@pytest.mark.parametrize(
  ("build", "text"),
  [
    (lambda: tf.signal.frame([1], 1, 0), "frame_step must be at least 1"),
    (lambda: tf.signal.rfft([1.0], [-2]), "must not be negative"),
    (lambda: tf.signal.dct([1.0], 4), "Only Types"),
    (lambda: tf.signal.dct([1.0], 1), "greater than one"),
    (lambda: tf.signal.hann_window(4, dtype=tf.int32), "floating point"),
    (lambda: tf.signal.linear_to_mel_weight_matrix(sample_rate=100), "Nyquist"),
  ],
)
def test_bad_arguments(build, text):
  with pytest.raises(ValueError, match=text):
    build()
