"""Spectra on the mel scale of pitch."""

from typing import Any

from tensorflow.python.framework import dtypes, ops, tensor_util
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, math_ops
from tensorflow.python.ops.signal import dct_ops, shape_ops
from tensorflow.python.util.tf_export import tf_export


def _double(x: TensorLike) -> Tensor:
  return math_ops.cast(ops.convert_to_tensor(x, preferred_dtype=dtypes.float64), dtypes.float64)


def _pitch(hertz: Tensor) -> Tensor:
  """Is proportional to mels, which is all that ratios of their differences need."""
  return math_ops.log1p(hertz / 700)


def _check_edges(*frequencies: Tensor) -> None:
  lower, upper, rate = map(tensor_util.constant_value, frequencies)
  if lower is not None and lower < 0:
    raise ValueError(f"lower_edge_hertz must be non-negative. Got: {lower}")
  if lower is not None and upper is not None and lower >= upper:
    raise ValueError(f"lower_edge_hertz {lower} >= upper_edge_hertz {upper}")
  if upper is not None and rate is not None and upper > rate / 2:
    raise ValueError(f"upper_edge_hertz {upper} is above the Nyquist frequency, {rate / 2}")


@tf_export("signal.linear_to_mel_weight_matrix")
def linear_to_mel_weight_matrix(
  num_mel_bins: TensorLike = 20,
  num_spectrogram_bins: TensorLike = 129,
  sample_rate: TensorLike = 8000,
  lower_edge_hertz: TensorLike = 125.0,
  upper_edge_hertz: TensorLike = 3800.0,
  dtype: Any = dtypes.float32,
  name: str | None = None,
) -> Tensor:
  """Returns the `[num_spectrogram_bins, num_mel_bins]` matrix that maps a spectrum to mel bands.

  The bands are triangles of height 1, evenly spaced between the edges on the HTK mel scale. The
  spectrum's bins run from 0 to `sample_rate / 2`.
  """
  if not dtypes.as_dtype(dtype).is_floating:
    raise ValueError(f"dtype must be a floating point type. Got: {dtype}")
  with ops.name_scope(name, "linear_to_mel_weight_matrix"):
    bands = shape_ops.as_length(num_mel_bins, "num_mel_bins", 1)
    bins = shape_ops.as_length(num_spectrogram_bins, "num_spectrogram_bins", 1)
    lower, upper = _double(lower_edge_hertz), _double(upper_edge_hertz)
    rate = _double(sample_rate)
    _check_edges(lower, upper, rate)
    spacing = (_pitch(upper) - _pitch(lower)) / _double(bands + 1)
    pitches = _pitch(math_ops.linspace(array_ops.zeros_like(rate), rate / 2, bins))
    places = (pitches[:, None] - _pitch(lower)) / spacing  # Band i peaks at i + 1.
    weights = 1 - math_ops.abs(places - _double(math_ops.range(1, bands + 1)))
    return math_ops.cast(math_ops.maximum(weights, 0), dtype)


@tf_export("signal.mfccs_from_log_mel_spectrograms")
def mfccs_from_log_mel_spectrograms(
  log_mel_spectrograms: TensorLike, name: str | None = None
) -> Tensor:
  """Returns every cepstral coefficient of the mel bands in the last axis, scaled as HTK does."""
  with ops.name_scope(name, "mfccs_from_log_mel_spectrograms", [log_mel_spectrograms]):
    transformed = dct_ops.dct(log_mel_spectrograms)
    bands = math_ops.cast(shape_ops.size_of(transformed, -1), dtypes.float32)
    return transformed * math_ops.rsqrt(2 * bands)
