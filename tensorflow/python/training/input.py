"""Input pipelines made of queues: producers and batching."""

from collections.abc import Sequence
from typing import Any

from tensorflow.python.framework.ops import TensorLike
from tensorflow.python.training import batching
from tensorflow.python.training.input_producers import (
  input_producer,
  limit_epochs,
  match_filenames_once,
  range_input_producer,
  slice_input_producer,
  string_input_producer,
)
from tensorflow.python.util.tf_export import tf_export

__all__ = [
  "batch",
  "batch_join",
  "input_producer",
  "limit_epochs",
  "match_filenames_once",
  "maybe_batch",
  "maybe_batch_join",
  "maybe_shuffle_batch",
  "maybe_shuffle_batch_join",
  "range_input_producer",
  "shuffle_batch",
  "shuffle_batch_join",
  "slice_input_producer",
  "string_input_producer",
]


def _from_one(default_name: str, tensors: Any, **options: Any) -> Any:
  return batching.batch(default_name, [tensors], **options)


@tf_export("train.batch")
def batch(
  tensors: Any,
  batch_size: TensorLike,
  num_threads: int = 1,
  capacity: int = 32,
  enqueue_many: bool = False,
  shapes: Any = None,
  dynamic_pad: bool = False,
  allow_smaller_final_batch: bool = False,
  shared_name: str | None = None,
  name: str | None = None,
) -> Any:
  """Returns batches of `tensors`, through a queue whose runner is added to the graph.

  Args:
    tensors: One example: a list or dict of dense or sparse tensors.
    batch_size: The number of examples in a batch.
    num_threads: How many threads evaluate `tensors`. More than one leaves the order open.
    capacity: The most examples that wait in the queue.
    enqueue_many: Whether each row of `tensors` is an example.
    shapes: An example's shapes; by default, the tensors' static ones.
    dynamic_pad: Whether sizes may vary. A batch is then padded with zeros to its largest.
    allow_smaller_final_batch: Whether what is left at the end makes a batch too.
    shared_name: The name under which sessions share the queue.
    name: The operations' scope.

  Returns:
    A list or dict like `tensors`, or the tensor itself if a list has only one.
  """
  return _from_one("batch", **locals())


@tf_export("train.maybe_batch")
def maybe_batch(
  tensors: Any,
  keep_input: TensorLike,
  batch_size: TensorLike,
  num_threads: int = 1,
  capacity: int = 32,
  enqueue_many: bool = False,
  shapes: Any = None,
  dynamic_pad: bool = False,
  allow_smaller_final_batch: bool = False,
  shared_name: str | None = None,
  name: str | None = None,
) -> Any:
  """Is like `batch`, but drops the examples for which `keep_input` is false."""
  return _from_one("batch", **locals())


@tf_export("train.batch_join")
def batch_join(
  tensors_list: Sequence[Any],
  batch_size: TensorLike,
  capacity: int = 32,
  enqueue_many: bool = False,
  shapes: Any = None,
  dynamic_pad: bool = False,
  allow_smaller_final_batch: bool = False,
  shared_name: str | None = None,
  name: str | None = None,
) -> Any:
  """Is like `batch`, with a thread for each source of examples in `tensors_list`."""
  return batching.batch("batch_join", **locals())


@tf_export("train.maybe_batch_join")
def maybe_batch_join(
  tensors_list: Sequence[Any],
  keep_input: TensorLike,
  batch_size: TensorLike,
  capacity: int = 32,
  enqueue_many: bool = False,
  shapes: Any = None,
  dynamic_pad: bool = False,
  allow_smaller_final_batch: bool = False,
  shared_name: str | None = None,
  name: str | None = None,
) -> Any:
  """Is like `batch_join`, but drops the examples for which `keep_input` is false."""
  return batching.batch("batch_join", **locals())


@tf_export("train.shuffle_batch")
def shuffle_batch(
  tensors: Any,
  batch_size: TensorLike,
  capacity: int,
  min_after_dequeue: int,
  num_threads: int = 1,
  seed: int | None = None,
  enqueue_many: bool = False,
  shapes: Any = None,
  allow_smaller_final_batch: bool = False,
  shared_name: str | None = None,
  name: str | None = None,
) -> Any:
  """Is like `batch`, but draws each example at random from more than `min_after_dequeue`."""
  return _from_one("shuffle_batch", **locals())


@tf_export("train.maybe_shuffle_batch")
def maybe_shuffle_batch(
  tensors: Any,
  batch_size: TensorLike,
  capacity: int,
  min_after_dequeue: int,
  keep_input: TensorLike,
  num_threads: int = 1,
  seed: int | None = None,
  enqueue_many: bool = False,
  shapes: Any = None,
  allow_smaller_final_batch: bool = False,
  shared_name: str | None = None,
  name: str | None = None,
) -> Any:
  """Is like `shuffle_batch`, but drops the examples for which `keep_input` is false."""
  return _from_one("shuffle_batch", **locals())


@tf_export("train.shuffle_batch_join")
def shuffle_batch_join(
  tensors_list: Sequence[Any],
  batch_size: TensorLike,
  capacity: int,
  min_after_dequeue: int,
  seed: int | None = None,
  enqueue_many: bool = False,
  shapes: Any = None,
  allow_smaller_final_batch: bool = False,
  shared_name: str | None = None,
  name: str | None = None,
) -> Any:
  """Is like `shuffle_batch`, with a thread for each source of examples in `tensors_list`."""
  return batching.batch("shuffle_batch_join", **locals())


@tf_export("train.maybe_shuffle_batch_join")
def maybe_shuffle_batch_join(
  tensors_list: Sequence[Any],
  batch_size: TensorLike,
  capacity: int,
  min_after_dequeue: int,
  keep_input: TensorLike,
  seed: int | None = None,
  enqueue_many: bool = False,
  shapes: Any = None,
  allow_smaller_final_batch: bool = False,
  shared_name: str | None = None,
  name: str | None = None,
) -> Any:
  """Is like `shuffle_batch_join`, but drops the examples for which `keep_input` is false."""
  return batching.batch("shuffle_batch_join", **locals())
