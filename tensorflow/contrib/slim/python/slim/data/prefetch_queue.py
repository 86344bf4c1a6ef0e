"""Keeping finished batches ready."""

from typing import Any

import tensorflow as tf
from tensorflow.python.training import input_producers


def prefetch_queue(
  tensors: Any,
  capacity: int = 8,
  num_threads: int = 1,
  dynamic_pad: bool = False,
  shared_name: str | None = None,
  name: str | None = None,
) -> Any:
  """Returns a queue that threads fill with a list or a dictionary of tensors."""
  names = sorted(tensors) if isinstance(tensors, dict) else None
  values = [tensors[key] for key in names] if names else list(tensors)
  with tf.name_scope(name, "prefetch_queue", values):
    queue_class = tf.PaddingFIFOQueue if dynamic_pad else tf.FIFOQueue
    queue = queue_class(
      capacity, [x.dtype for x in values], [x.shape for x in values], names, shared_name
    )
    tf.train.add_queue_runner(tf.train.QueueRunner(queue, [queue.enqueue(tensors)] * num_threads))
    input_producers.summarize_fullness(f"fraction_of_{capacity}_full", queue.size(), capacity)
    return queue
