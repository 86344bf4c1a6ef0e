"""Conversions between bytes and text."""

import numbers
import os
from typing import Any

import numpy as np

from tensorflow.python.util.tf_export import tf_export

bytes_or_text_types = tf_export("compat.bytes_or_text_types")((bytes, str))
integral_types = tf_export("compat.integral_types")((numbers.Integral, np.integer))
real_types = tf_export("compat.real_types")((numbers.Real, np.integer, np.floating))
complex_types = tf_export("compat.complex_types")((numbers.Complex, np.number))


@tf_export("compat.as_bytes")
def as_bytes(bytes_or_text: bytes | bytearray | str, encoding: str = "utf-8") -> bytes:
  """Encodes text, and leaves bytes as they are."""
  if isinstance(bytes_or_text, str):
    return bytes_or_text.encode(encoding)
  if isinstance(bytes_or_text, bytes | bytearray):
    return bytes(bytes_or_text)
  raise TypeError(f"Expected binary or unicode string, got {bytes_or_text!r}")


@tf_export("compat.as_text")
def as_text(bytes_or_text: bytes | str, encoding: str = "utf-8") -> str:
  """Decodes bytes, and leaves text as it is."""
  if isinstance(bytes_or_text, str):
    return bytes_or_text
  if isinstance(bytes_or_text, bytes):
    return bytes_or_text.decode(encoding)
  raise TypeError(f"Expected binary or unicode string, got {bytes_or_text!r}")


as_str = tf_export("compat.as_str")(as_text)


@tf_export("compat.as_str_any")
def as_str_any(value: object) -> str:
  """Like `str`, but decodes bytes."""
  return value.decode() if isinstance(value, bytes) else str(value)


@tf_export("compat.path_to_str")
def path_to_str(path: Any) -> Any:
  """Turns a `pathlib.Path` into text, and leaves anything else as it is."""
  return as_str_any(os.fspath(path)) if isinstance(path, os.PathLike) else path
