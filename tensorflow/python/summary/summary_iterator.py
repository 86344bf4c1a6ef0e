"""Reads event files."""

from collections.abc import Iterator
from typing import Any

from google.protobuf import message

from tensorflow.core.util import event_pb2
from tensorflow.python.framework import errors
from tensorflow.python.lib.io import tf_record
from tensorflow.python.util.tf_export import tf_export


@tf_export("train.summary_iterator")
def summary_iterator(path: Any) -> Iterator[Any]:
  """Yields each `tf.Event` of a file. Damage raises DataLossError, after the whole events."""
  for index, record in enumerate(tf_record.tf_record_iterator(path)):
    try:
      yield event_pb2.Event.FromString(record)
    except message.DecodeError:
      raise errors.DataLossError(None, None, f"Record {index} of {path} is no Event") from None
