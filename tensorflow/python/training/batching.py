"""What tf.train.batch and its relatives do: a queue, its runner, and a dequeue of many."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Operation, Tensor, TensorLike
from tensorflow.python.framework.sparse_tensor import SparseTensor
from tensorflow.python.framework.tensor_shape import TensorShape
from tensorflow.python.ops import array_ops, control_flow_ops, math_ops, queues, sparse_storage
from tensorflow.python.ops.tuple_spec import as_shape_list
from tensorflow.python.training import queue_runner_impl
from tensorflow.python.training.input_producers import summarize_fullness


def _components(tensors: Any) -> list[Any]:
  """Lists an example's tensors; those of a dict, in the order of their keys."""
  if isinstance(tensors, Mapping):
    return [tensors[key] for key in sorted(tensors, key=str)]
  return list(tensors)


class _Batcher:
  """Takes examples from `sources` through a queue. Sparse tensors cross it as three strings."""

  def __init__(self, sources: Sequence[Any], keep_input: TensorLike, enqueue_many: bool) -> None:
    if not sources or not all(_components(source) for source in sources):
      raise ValueError("Expected at least one tensor to batch.")
    self._keys = sorted(sources[0], key=str) if isinstance(sources[0], Mapping) else None
    for source in sources:
      if (sorted(source, key=str) if isinstance(source, Mapping) else None) != self._keys:
        raise ValueError("All dictionaries in tensors_list must have the same keys.")
    self._enqueue_many = enqueue_many
    self._originals = _components(sources[0])
    self._examples = [[self._dense(x) for x in _components(source)] for source in sources]
    self.dtypes = [tensor.dtype.base_dtype for tensor in self._examples[0]]
    for example in self._examples:
      if (others := [tensor.dtype.base_dtype for tensor in example]) != self.dtypes:
        raise TypeError(f"Expected types to be consistent: {self.dtypes} vs. {others}.")
    self._keep = None if keep_input is True else ops.convert_to_tensor(keep_input, dtypes.bool)
    if self._keep is not None and self._keep.shape.rank not in (0, int(enqueue_many)):
      raise ValueError(
        "`keep_input` must be known to be a scalar or, with `enqueue_many`, a vector; "
        f"but it has shape {self._keep.shape}"
      )

  def _dense(self, value: Any) -> Tensor:
    if not isinstance(value, SparseTensor):
      return ops.convert_to_tensor(value)
    if self._enqueue_many:
      return sparse_storage.serialize_many_sparse(value)
    return sparse_storage.serialize_sparse(value)

  def shapes(self, given: Any, pads: bool = False) -> list[Any]:
    """Returns the shapes of the queue's components. If it `pads`, the sources may differ."""
    if given is not None:
      given = as_shape_list(given) or []
      sparse = {i for i, x in enumerate(self._originals) if isinstance(x, SparseTensor)}
      return [[3] if i in sparse else shape for i, shape in enumerate(given)]
    first = int(self._enqueue_many)
    combine = TensorShape.most_specific_compatible_shape if pads else TensorShape.merge_with
    return [
      functools.reduce(combine, [x.shape.with_rank_at_least(first)[first:] for x in xs])
      for xs in zip(*self._examples, strict=True)
    ]

  def _enqueue(self, queue: queues.QueueBase, example: list[Tensor]) -> Operation:
    enqueue = queue.enqueue_many if self._enqueue_many else queue.enqueue
    if self._keep is None:
      return enqueue(example)
    if self._keep.shape.rank == 1:
      return enqueue([array_ops.boolean_mask(tensor, self._keep) for tensor in example])
    return control_flow_ops.cond(self._keep, lambda: enqueue(example), control_flow_ops.no_op)

  def enqueue_if(self, condition: Tensor, queue: queues.QueueBase) -> Operation:
    """Enqueues the example of the only source, if `condition` holds."""
    (example,) = self._examples
    return control_flow_ops.cond(condition, lambda: queue.enqueue(example), control_flow_ops.no_op)

  def fill(self, queue: queues.QueueBase, threads_per_source: int) -> None:
    """Adds the runner."""
    enqueues = [self._enqueue(queue, example) for example in self._examples] * threads_per_source
    queue_runner_impl.add_queue_runner(queue_runner_impl.QueueRunner(queue, enqueues))

  def take(self, dequeue: Callable[..., Any], batch_size: TensorLike, name: str) -> Any:
    """Returns a batch in the form of the examples."""
    taken = dequeue(batch_size, name=name)
    batch = self.restored(taken if isinstance(taken, list) else [taken])
    return batch[0] if self._keys is None and len(batch) == 1 else batch

  def restored(self, tensors: list[Any]) -> Any:
    """Returns a batch's components as a list or a dict, with the sparse ones sparse again."""
    for i, original in enumerate(self._originals):
      if isinstance(original, SparseTensor):
        rank = original.shape.rank
        rank = None if rank is None else rank + (not self._enqueue_many)
        tensors[i] = sparse_storage.deserialize_many_sparse(tensors[i], original.dtype, rank)
    if self._keys is not None:
      return dict(zip(self._keys, tensors, strict=True))
    return tensors


def batch(
  default_name: str,
  tensors_list: Sequence[Any],
  *,
  batch_size: TensorLike,
  capacity: int,
  enqueue_many: bool,
  shapes: Any,
  allow_smaller_final_batch: bool,
  shared_name: str | None,
  name: str | None,
  keep_input: TensorLike = True,
  num_threads: int = 1,
  dynamic_pad: bool = False,
  min_after_dequeue: int | None = None,
  seed: int | None = None,
) -> Any:
  """Does the work of all the public functions. It shuffles if there is a `min_after_dequeue`."""
  if min_after_dequeue is not None and capacity <= min_after_dequeue:
    raise ValueError(
      f"capacity {capacity} must be bigger than min_after_dequeue {min_after_dequeue}."
    )
  values = [value for source in tensors_list for value in _components(source)]
  with ops.name_scope(name, default_name, [*values, keep_input]) as scope:
    batcher = _Batcher(tensors_list, keep_input, enqueue_many)
    layout = batcher.dtypes, batcher.shapes(shapes, dynamic_pad)
    queue: queues.QueueBase
    if min_after_dequeue is None:
      kind = queues.PaddingFIFOQueue if dynamic_pad else queues.FIFOQueue
      queue = kind(capacity, *layout, shared_name=shared_name)
      summarize_fullness(f"fraction_of_{capacity}_full", queue.size(), capacity)
    else:
      queue = queues.RandomShuffleQueue(
        capacity, min_after_dequeue, *layout, None, seed, shared_name
      )
      room = capacity - min_after_dequeue
      spare = math_ops.maximum(0, queue.size() - min_after_dequeue)
      summarize_fullness(f"fraction_over_{min_after_dequeue}_of_{room}_full", spare, room)
    batcher.fill(queue, num_threads)
    dequeue = queue.dequeue_up_to if allow_smaller_final_batch else queue.dequeue_many
    return batcher.take(dequeue, batch_size, scope)
