"""Summaries that are named after their tensors. `print_summary` also logs the value."""

from collections.abc import Iterable
from typing import Any

import tensorflow as tf


def _add(
  summarize: Any, tensor: Any, name: str, prefix: str | None, is_printed: bool = False
) -> tf.Tensor:
  name = f"{prefix}/{name}" if prefix else name
  if is_printed:
    tensor = tf.Print(tensor, [tensor], name)
  return summarize(name, tensor)


def add_histogram_summary(
  tensor: Any, name: str | None = None, prefix: str | None = None
) -> tf.Tensor:
  """Adds a histogram."""
  return _add(tf.summary.histogram, tensor, name or tensor.op.name, prefix)


def add_image_summary(
  tensor: Any, name: str | None = None, prefix: str | None = None, print_summary: bool = False
) -> tf.Tensor:
  """Adds a summary of a batch of images."""
  return _add(tf.summary.image, tensor, name or tensor.op.name, prefix, print_summary)


def add_scalar_summary(
  tensor: Any, name: str | None = None, prefix: str | None = None, print_summary: bool = False
) -> tf.Tensor:
  """Adds a summary of a scalar."""
  return _add(tf.summary.scalar, tensor, name or tensor.op.name, prefix, print_summary)


def add_zero_fraction_summary(
  tensor: Any, name: str | None = None, prefix: str | None = None, print_summary: bool = False
) -> tf.Tensor:
  """Adds a summary of the share of elements that are zero."""
  name = f"{name or tensor.op.name}/Fraction_of_Zero_Values"
  return add_scalar_summary(tf.nn.zero_fraction(tensor), name, prefix, print_summary)


def add_histogram_summaries(tensors: Iterable[Any], prefix: str | None = None) -> list[tf.Tensor]:
  """Calls `add_histogram_summary` for each tensor."""
  return [add_histogram_summary(tensor, None, prefix) for tensor in tensors]


def add_image_summaries(tensors: Iterable[Any], prefix: str | None = None) -> list[tf.Tensor]:
  """Calls `add_image_summary` for each tensor."""
  return [add_image_summary(tensor, None, prefix) for tensor in tensors]


def add_scalar_summaries(
  tensors: Iterable[Any], prefix: str | None = None, print_summary: bool = False
) -> list[tf.Tensor]:
  """Calls `add_scalar_summary` for each tensor."""
  return [add_scalar_summary(tensor, None, prefix, print_summary) for tensor in tensors]


def add_zero_fraction_summaries(
  tensors: Iterable[Any], prefix: str | None = None
) -> list[tf.Tensor]:
  """Calls `add_zero_fraction_summary` for each tensor."""
  return [add_zero_fraction_summary(tensor, None, prefix) for tensor in tensors]
