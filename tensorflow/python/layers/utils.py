"""Helpers for layers, under the module path that programs import them from."""
# ruff: noqa: F401

from typing import Any

from tensorflow.python.keras.utils import conv_utils
from tensorflow.python.keras.utils.conv_utils import (
  conv_input_length,
  conv_output_length,
  convert_data_format,
  normalize_data_format,
  normalize_padding,
  normalize_tuple,
)
from tensorflow.python.keras.utils.tf_utils import (
  constant_value,
  get_reachable_from_inputs,
  smart_cond,
  static_shape,
)


def deconv_output_length(input_length: Any, filter_size: int, padding: str, stride: int) -> Any:
  """Returns the length of a transposed convolution's output."""
  return conv_utils.deconv_output_length(input_length, filter_size, padding, stride=stride)
