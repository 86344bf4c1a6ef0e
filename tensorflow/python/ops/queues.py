"""Queues, which hold tuples of tensors from one run to the next."""

import functools
import zlib
from collections.abc import Callable, Sequence
from typing import Any

from tensorflow.python.framework import dtypes as tf_dtypes
from tensorflow.python.framework import ops, random_seed, tensor_util
from tensorflow.python.framework.ops import Operation, Tensor, TensorLike
from tensorflow.python.framework.tensor_shape import TensorShape
from tensorflow.python.ops import array_ops, gen_data_flow_ops
from tensorflow.python.ops.tuple_spec import TupleSpec, as_dtype_list, as_shape_list
from tensorflow.python.util import compat
from tensorflow.python.util.tf_export import tf_export


def op_for_handle(module: Any, op: str, handle: Tensor) -> Callable[..., Any]:
  """Binds `handle` to the form of an op that takes it: stored graphs may have string handles."""
  suffix = "_v2" if handle.dtype == tf_dtypes.resource else ""
  return functools.partial(getattr(module, op + suffix), handle)


@tf_export("QueueBase", "queue.QueueBase", "io.QueueBase")
class QueueBase(TupleSpec):
  """The operations on the queue behind the handle `queue_ref`.

  An element is a list of components, a dict of them if they have `names`, or the only component.
  """

  def __init__(self, dtypes: Any, shapes: Any, names: Any, queue_ref: Tensor) -> None:
    super().__init__(dtypes, shapes, names)
    self._queue_ref = queue_ref
    self._name = queue_ref.op.name.rpartition("/")[2]

  @staticmethod
  def from_list(index: TensorLike, queues: Sequence["QueueBase"]) -> "QueueBase":
    """Returns the queue `queues[index]`, which is chosen anew in each run."""
    if not (isinstance(queues, list) and queues and all(isinstance(q, QueueBase) for q in queues)):
      raise TypeError("A list of queues expected")
    first = queues[0]
    if any(q.dtypes != first.dtypes or q.names != first.names for q in queues):
      raise TypeError("Queues do not have matching component dtypes and names.")
    shapes = [
      functools.reduce(TensorShape.most_specific_compatible_shape, each)
      for each in zip(*(q.shapes for q in queues), strict=True)
    ]
    handle = array_ops.gather(array_ops.stack([q.queue_ref for q in queues]), index)
    return QueueBase(first.dtypes, shapes, first.names, handle)

  @property
  def queue_ref(self) -> Tensor:
    return self._queue_ref

  @property
  def name(self) -> str:
    return self._queue_ref.op.name

  def _op(self, op: str) -> Callable[..., Any]:
    return op_for_handle(gen_data_flow_ops, f"queue_{op}", self._queue_ref)

  def enqueue(self, vals: Any, name: str | None = None) -> Operation:
    """Adds an element, once there is room. A closed queue raises `CancelledError`."""
    values = self._flatten(vals)
    with ops.name_scope(name, f"{self._name}_enqueue", [self._queue_ref, *values]) as scope:
      tensors = self._convert(values)
      for tensor, shape in zip(tensors, self._shapes, strict=True):
        tensor.shape.assert_is_compatible_with(shape)
      return self._op("enqueue")(tensors, name=scope)

  def enqueue_many(self, vals: Any, name: str | None = None) -> Operation:
    """Adds an element for each row of the components, as room appears."""
    values = self._flatten(vals)
    with ops.name_scope(name, f"{self._name}_EnqueueMany", [self._queue_ref, *values]) as scope:
      tensors = self._convert(values)
      rows = TensorShape([None])
      for tensor, shape in zip(tensors, self._shapes, strict=True):
        rows = rows.merge_with(tensor.shape.with_rank_at_least(1)[:1])
        tensor.shape[1:].assert_is_compatible_with(shape)
      return self._op("enqueue_many")(tensors, name=scope)

  def _element(self, tensors: list[Tensor], outer: list[int | None]) -> Any:
    for tensor, shape in zip(tensors, self._shapes, strict=True):
      tensor.set_shape(TensorShape(outer).concatenate(shape))
    return tensors[0] if len(tensors) == 1 and not self._names else self._pack(tensors)

  def dequeue(self, name: str | None = None) -> Any:
    """Takes an element, once there is one. A closed, empty queue raises `OutOfRangeError`."""
    tensors = self._op("dequeue")(self._dtypes, name=name or f"{self._name}_Dequeue")
    return self._element(tensors, [])

  def dequeue_many(self, n: TensorLike, name: str | None = None) -> Any:
    """Takes `n` elements and stacks them. A closed queue with fewer raises `OutOfRangeError`."""
    tensors = self._op("dequeue_many")(n, self._dtypes, name=name or f"{self._name}_DequeueMany")
    count = tensor_util.constant_value(tensors[0].op.inputs[1])
    return self._element(tensors, [None if count is None else int(count)])

  def dequeue_up_to(self, n: TensorLike, name: str | None = None) -> Any:
    """Is like `dequeue_many`, but takes what a closed queue has left."""
    tensors = self._op("dequeue_up_to")(n, self._dtypes, name=name or f"{self._name}_DequeueUpTo")
    return self._element(tensors, [None])

  def close(self, cancel_pending_enqueues: bool = False, name: str | None = None) -> Operation:
    """Refuses later enqueues, and with `cancel_pending_enqueues` those that wait for room too."""
    return self._op("close")(cancel_pending_enqueues, name=name or f"{self._name}_Close")

  def is_closed(self, name: str | None = None) -> Tensor:
    """Returns whether the queue is closed."""
    return self._op("is_closed")(name=name or f"{self._name}_Is_Closed")

  def size(self, name: str | None = None) -> Tensor:
    """Returns the number of elements."""
    return self._op("size")(name=name or f"{self._name}_Size")


def _layout(dtypes: Any, shapes: Any) -> tuple[list[tf_dtypes.DType], list[TensorShape] | None]:
  shape_list = as_shape_list(shapes)
  if not all(shape.is_fully_defined() for shape in shape_list or ()):
    raise ValueError(f"All shapes must be fully defined: {shape_list}")
  return as_dtype_list(dtypes), shape_list


@tf_export("FIFOQueue", "queue.FIFOQueue")
class FIFOQueue(QueueBase):
  """Yields the oldest element first. Without `shapes`, elements can only be taken singly."""

  def __init__(
    self,
    capacity: int,
    dtypes: Any,
    shapes: Any = None,
    names: Any = None,
    shared_name: str | None = None,
    name: str = "fifo_queue",
  ) -> None:
    dtypes, shapes = _layout(dtypes, shapes)
    handle = gen_data_flow_ops.fifo_queue_v2(
      dtypes, shapes, capacity, shared_name=shared_name, name=name
    )
    super().__init__(dtypes, shapes, names, handle)


@tf_export("PaddingFIFOQueue", "queue.PaddingFIFOQueue", "io.PaddingFIFOQueue")
class PaddingFIFOQueue(QueueBase):
  """A FIFOQueue whose sizes may be None. Batches are padded with zeros to their largest."""

  def __init__(
    self,
    capacity: int,
    dtypes: Any,
    shapes: Any,
    names: Any = None,
    shared_name: str | None = None,
    name: str = "padding_fifo_queue",
  ) -> None:
    dtypes, shapes = as_dtype_list(dtypes), as_shape_list(shapes)
    if shapes is None or any(shape.rank is None for shape in shapes):
      raise ValueError(f"All shapes must have a defined rank: {shapes}")
    handle = gen_data_flow_ops.padding_fifo_queue_v2(
      dtypes, shapes, capacity, shared_name=shared_name, name=name
    )
    super().__init__(dtypes, shapes, names, handle)


@tf_export("RandomShuffleQueue", "queue.RandomShuffleQueue", "io.RandomShuffleQueue")
class RandomShuffleQueue(QueueBase):
  """Yields a random element, and keeps `min_after_dequeue` to choose among until it is closed."""

  def __init__(
    self,
    capacity: int,
    min_after_dequeue: int,
    dtypes: Any,
    shapes: Any = None,
    names: Any = None,
    seed: int | None = None,
    shared_name: str | None = None,
    name: str = "random_shuffle_queue",
  ) -> None:
    dtypes, shapes = _layout(dtypes, shapes)
    seed1, seed2 = random_seed.get_seed(seed)
    if seed1 is not None and seed is None and shared_name:
      seed2 = zlib.crc32(compat.as_bytes(shared_name))  # The same for all who share the queue.
    handle = gen_data_flow_ops.random_shuffle_queue_v2(
      dtypes, shapes, capacity, min_after_dequeue, seed1, seed2, shared_name=shared_name, name=name
    )
    super().__init__(dtypes, shapes, names, handle)


@tf_export("PriorityQueue", "queue.PriorityQueue", "io.PriorityQueue")
class PriorityQueue(QueueBase):
  """Its elements are an int64 scalar and then `types`. The least comes first, then the oldest."""

  def __init__(
    self,
    capacity: int,
    types: Any,
    shapes: Any = None,
    names: Any = None,
    shared_name: str | None = None,
    name: str = "priority_queue",
  ) -> None:
    types, shapes = _layout(types, shapes)
    handle = gen_data_flow_ops.priority_queue_v2(
      shapes or [], types, capacity, shared_name=shared_name, name=name
    )
    super().__init__([tf_dtypes.int64, *types], shapes and [(), *shapes], names, handle)
