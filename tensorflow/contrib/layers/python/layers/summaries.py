"""Summaries of tensors and of whole collections."""

import functools
import re
from collections.abc import Iterable
from typing import Any

import tensorflow as tf

__all__ = [
  "summarize_activation",
  "summarize_activations",
  "summarize_biases",
  "summarize_collection",
  "summarize_tensor",
  "summarize_tensors",
  "summarize_variables",
  "summarize_weights",
]


def summarize_tensor(tensor: Any, tag: str | None = None) -> tf.Tensor:
  """Adds a scalar summary of a scalar, and a histogram of anything else."""
  summarize = tf.summary.scalar if tensor.shape.ndims == 0 else tf.summary.histogram
  return summarize(tag or f"{tensor.op.name}_summary", tensor)


def summarize_activation(op: tf.Tensor) -> tf.Tensor:
  """Adds a histogram, and for rectifiers the share of values that are at each limit."""
  limits = {"Relu": {"zeros": 0}, "Relu6": {"zeros": 0, "sixes": 6}}.get(op.op.type, {})
  for name, limit in limits.items():
    tf.summary.scalar(
      f"{op.op.name}/{name}", tf.reduce_mean(tf.cast(tf.equal(op, limit), tf.float32))
    )
  return tf.summary.histogram(f"{op.op.name}/activation", op)


def summarize_tensors(tensors: Iterable[Any], summarizer: Any = summarize_tensor) -> list[Any]:
  """Summarizes each tensor."""
  return [summarizer(tensor) for tensor in tensors]


def summarize_collection(
  collection: str, name_filter: str | None = None, summarizer: Any = summarize_tensor
) -> list[Any]:
  """Summarizes the tensors whose names start with the regular expression `name_filter`."""
  tensors = tf.get_collection(collection)
  return [summarizer(x) for x in tensors if re.match(name_filter or "", x.op.name)]


def summarize_activations(
  name_filter: str | None = None, summarizer: Any = summarize_activation
) -> list[Any]:
  """Summarizes `GraphKeys.ACTIVATIONS`."""
  return summarize_collection(tf.GraphKeys.ACTIVATIONS, name_filter, summarizer)


summarize_variables = functools.partial(summarize_collection, tf.GraphKeys.GLOBAL_VARIABLES)
summarize_weights = functools.partial(summarize_collection, tf.GraphKeys.WEIGHTS)
summarize_biases = functools.partial(summarize_collection, tf.GraphKeys.BIASES)
