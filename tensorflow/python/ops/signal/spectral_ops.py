"""The short-time Fourier transform and its inverse."""

from collections.abc import Callable
from typing import Any

from tensorflow.python.framework import dtypes, ops, tensor_util
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, math_ops
from tensorflow.python.ops.signal import fft_ops, shape_ops, window_ops
from tensorflow.python.util.tf_export import tf_export

WindowFunction = Callable[..., Tensor]


def _fft_length(requested: TensorLike, frame_length: Tensor) -> Tensor:
  if requested is not None:
    return shape_ops.as_length(requested, "fft_length")
  if (known := tensor_util.constant_value(frame_length)) is not None:
    return ops.convert_to_tensor(1 << max(int(known) - 1, 0).bit_length())
  powers = ops.convert_to_tensor([2**i for i in range(31)])
  return powers[math_ops.reduce_sum(math_ops.cast(powers < frame_length, dtypes.int32))]


def _windowed(frames: Tensor, window_fn: WindowFunction | None, length: Tensor) -> Tensor:
  return frames if window_fn is None else frames * window_fn(length, dtype=frames.dtype)


@tf_export("signal.stft")
def stft(
  signals: TensorLike,
  frame_length: TensorLike,
  frame_step: TensorLike,
  fft_length: TensorLike = None,
  window_fn: WindowFunction | None = window_ops.hann_window,
  pad_end: bool = False,
  name: str | None = None,
) -> Tensor:
  """Returns the spectra of windowed frames, of shape `[..., frames, fft_length // 2 + 1]`.

  Args:
    signals: float32 samples along the last axis.
    frame_length: The samples in a frame.
    frame_step: The samples from the start of one frame to that of the next.
    fft_length: By default, the smallest power of two that holds a frame.
    window_fn: Makes a window from a length and a `dtype`. None leaves the frames as they are.
    pad_end: Whether frames that pass the end are filled with zeros, rather than dropped.
    name: The name scope.
  """
  with ops.name_scope(name, "stft", [signals, frame_length, frame_step]):
    length = shape_ops.as_length(frame_length, "frame_length")
    frames = shape_ops.frame(signals, length, frame_step, pad_end)
    return fft_ops.rfft(_windowed(frames, window_fn, length), [_fft_length(fft_length, length)])


@tf_export("signal.inverse_stft")
def inverse_stft(
  stfts: TensorLike,
  frame_length: TensorLike,
  frame_step: TensorLike,
  fft_length: TensorLike = None,
  window_fn: WindowFunction | None = window_ops.hann_window,
  name: str | None = None,
) -> Tensor:
  """Turns spectra into frames, windows those and adds them up. The arguments are those of `stft`.

  To get the signals back, pass `window_fn=tf.signal.inverse_stft_window_fn(frame_step)`.
  """
  with ops.name_scope(name, "inverse_stft", [stfts]):
    length = shape_ops.as_length(frame_length, "frame_length")
    frames = shape_ops.resized(fft_ops.irfft(stfts, [_fft_length(fft_length, length)]), -1, length)
    return shape_ops.overlap_and_add(_windowed(frames, window_fn, length), frame_step)


@tf_export("signal.inverse_stft_window_fn")
def inverse_stft_window_fn(
  frame_step: TensorLike,
  forward_window_fn: WindowFunction = window_ops.hann_window,
  name: str | None = None,
) -> WindowFunction:
  """Returns the `window_fn` with which `inverse_stft` undoes `stft`, away from the two ends."""

  def window_fn(frame_length: TensorLike, dtype: Any) -> Tensor:
    with ops.name_scope(name, "inverse_stft_window_fn", [frame_length]):
      length = shape_ops.as_length(frame_length, "frame_length")
      step = shape_ops.as_length(frame_step, "frame_step", 1)
      window = forward_window_fn(length, dtype=dtype)
      phases = math_ops.range(length) % step
      energy = math_ops.unsorted_segment_sum(window * window, phases, step)
      return window / array_ops.gather(energy, phases)

  return window_fn
