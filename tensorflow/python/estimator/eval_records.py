"""The results of evaluations, as event files."""

import glob
import os
from typing import Any

import numpy as np
from google.protobuf import message

from tensorflow.core.framework.summary_pb2 import Summary
from tensorflow.python.framework import dtypes, tensor_util
from tensorflow.python.framework.ops import GraphKeys
from tensorflow.python.lib.io import file_io
from tensorflow.python.platform import tf_logging as logging
from tensorflow.python.summary import summary_iterator
from tensorflow.python.summary.writer.writer_cache import FileWriterCache


def write(folder: str, results: dict[str, Any], checkpoint: str | None) -> None:
  """Writes as events the results that are numbers, arrays or serialized summaries."""
  step = results[GraphKeys.GLOBAL_STEP]
  shown = (f"{key} = {v}" for key, v in sorted(results.items()) if not isinstance(v, bytes))
  logging.info("Saving dict for global step %d: %s", step, ", ".join(shown))
  record = Summary()
  for key, value in results.items():
    if isinstance(value, np.number | float | int) and key != GraphKeys.GLOBAL_STEP:
      record.value.add(tag=key, simple_value=float(value))
    elif isinstance(value, np.ndarray):
      record.value.add(tag=key, tensor=tensor_util.make_tensor_proto(value))
    elif isinstance(value, bytes):
      try:
        parts = Summary.FromString(value).value
      except message.DecodeError:
        continue  # An ordinary string.
      for i, part in enumerate(parts):
        part.tag = f"{key}/{i}"
      record.value.extend(parts)
  if checkpoint:
    path = tensor_util.make_tensor_proto(checkpoint, dtypes.string)
    record.value.add(tag="checkpoint_path", tensor=path)
  writer = FileWriterCache.get(folder)
  writer.add_summary(record, step)
  writer.flush()


def read(folder: str, pattern: str) -> dict[int, dict[str, float]]:
  """Returns the scalars in a folder's event files by step, with the steps in order."""
  metrics: dict[int, dict[str, float]] = {}
  for path in sorted(file_io.get_matching_files(os.path.join(glob.escape(folder), pattern))):
    for event in summary_iterator.summary_iterator(path):
      for value in event.summary.value:
        if value.HasField("simple_value"):
          metrics.setdefault(event.step, {})[value.tag] = value.simple_value
  return dict(sorted(metrics.items()))
