"""Batching that keeps examples of a kind, such as a similar length, together."""

from collections.abc import Sequence
from typing import Any

from tensorflow.python.framework import dtypes, errors, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import check_ops, control_flow_ops, math_ops, queues
from tensorflow.python.training import batching, input_producers, queue_runner_impl

_CLOSED = errors.OutOfRangeError, errors.CancelledError


def _per_bucket(name: str, value: Any, count: int) -> list[Any]:
  values = list(value) if isinstance(value, list | tuple) else [value] * count
  if len(values) != count:
    raise ValueError(f"If {name} is a list it must have num_buckets = {count} elements: {value}")
  return values


def _add_runner(targets: list[Any], enqueues: list[Any]) -> None:
  close, cancel = (
    control_flow_ops.group(*[queue.close(drop) for queue in targets]) for drop in (False, True)
  )
  queue_runner_impl.add_queue_runner(
    queue_runner_impl.QueueRunner(targets[0], enqueues, close, cancel, _CLOSED)
  )


def bucket(
  tensors: Any,
  which_bucket: TensorLike,
  batch_size: Any,
  num_buckets: int,
  num_threads: int = 1,
  capacity: int = 32,
  bucket_capacities: Any = None,
  shapes: Any = None,
  dynamic_pad: bool = False,
  allow_smaller_final_batch: bool = False,
  keep_input: TensorLike = True,
  shared_name: str | None = None,
  name: str | None = None,
) -> tuple[Tensor, Any]:
  """Like `tf.train.batch`, with each batch drawn from one bucket. Returns (bucket, batch).

  `batch_size` and `bucket_capacities` may be lists with a value for each bucket. `capacity` is how
  many finished batches may wait, and also the default for `bucket_capacities`.
  """
  sizes = _per_bucket("batch_size", batch_size, num_buckets)
  capacities = _per_bucket("bucket_capacities", bucket_capacities or capacity, num_buckets)
  with ops.name_scope(name, "bucket", batching._components(tensors)) as scope:
    batcher = batching._Batcher([tensors], True, False)
    shapes = batcher.shapes(shapes)
    kind = queues.PaddingFIFOQueue if dynamic_pad else queues.FIFOQueue
    buckets = [
      kind(
        room,
        batcher.dtypes,
        shapes,
        shared_name=shared_name and f"{shared_name}_{i}",
        name=f"bucket_queue_{i}",
      )
      for i, room in enumerate(capacities)
    ]
    which = math_ops.to_int32(which_bucket)
    message = f"which_bucket must be in [0, {num_buckets})"
    check = check_ops.assert_equal((which >= 0) & (which < num_buckets), True, [message, which])
    with ops.control_dependencies([check]):
      keep = math_ops.logical_and(keep_input, True)
    enqueues = [
      batcher.enqueue_if(keep & math_ops.equal(which, i), queue) for i, queue in enumerate(buckets)
    ]
    _add_runner(buckets, [control_flow_ops.group(*enqueues)] * num_threads)

    ready = queues.FIFOQueue(
      capacity, [dtypes.int32, *batcher.dtypes], shared_name=shared_name, name="top_queue"
    )
    moves = []
    for i, (queue, size) in enumerate(zip(buckets, sizes)):
      batch = (queue.dequeue_up_to if allow_smaller_final_batch else queue.dequeue_many)(size)
      moves.append(ready.enqueue([i, *(batch if isinstance(batch, list) else [batch])]))
    _add_runner([ready], moves)
    input_producers.summarize_fullness(f"fraction_of_{capacity}_full", ready.size(), capacity)

    known = {size if isinstance(size, int) else None for size in sizes}
    rows = known.pop() if len(known) == 1 and not allow_smaller_final_batch else None
    number, *batch = ready.dequeue(name=scope)
    number.set_shape([])
    for tensor, shape in zip(batch, buckets[0].shapes):
      tensor.set_shape([rows, *shape.as_list()])
    return number, batcher.restored(batch)


def bucket_by_sequence_length(
  input_length: TensorLike,
  tensors: Any,
  batch_size: Any,
  bucket_boundaries: Sequence[int] | Tensor,
  num_threads: int = 1,
  capacity: int = 32,
  bucket_capacities: Any = None,
  shapes: Any = None,
  dynamic_pad: bool = False,
  allow_smaller_final_batch: bool = False,
  keep_input: TensorLike = True,
  shared_name: str | None = None,
  name: str | None = None,
) -> tuple[Tensor, Any]:
  """`bucket`, where each boundary is the least length of a new bucket. Returns (lengths, batch)."""
  if not isinstance(bucket_boundaries, list | tuple | Tensor):
    raise TypeError(f"bucket_boundaries must be a list or tuple: {bucket_boundaries!r}")
  if isinstance(bucket_boundaries, Tensor):
    count = bucket_boundaries.shape.with_rank(1).as_list()[0]
  else:
    count = len(bucket_boundaries)
    if list(bucket_boundaries) != sorted(set(bucket_boundaries)):
      raise ValueError(f"Buckets must contain increasing lengths, but saw: {bucket_boundaries}")
  if not count:
    raise ValueError(f"bucket_boundaries must not be empty or of unknown size: {bucket_boundaries}")
  parts = batching._components(tensors)
  with ops.name_scope(name, "bucket_by_sequence_length", [input_length, *parts]):
    length = ops.convert_to_tensor(input_length, dtypes.int32, name="input_length")
    which = math_ops.count_nonzero(length >= math_ops.to_int32(bucket_boundaries))
    shapes = None if shapes is None else [[], *shapes]
    _, (lengths, *batch) = bucket(
      [length, *parts],
      which,
      batch_size,
      count + 1,
      num_threads,
      capacity,
      bucket_capacities,
      shapes,
      dynamic_pad,
      allow_smaller_final_batch,
      keep_input,
      shared_name,
    )
    if isinstance(tensors, dict):
      return lengths, dict(zip(sorted(tensors, key=str), batch))
    return lengths, batch
