"""Queues that a runner fills from a tensor, one epoch after another."""

import contextlib
from collections.abc import Sequence
from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Operation, Tensor, TensorLike
from tensorflow.python.ops import (
  array_ops,
  control_flow_ops,
  file_ops,
  math_ops,
  queues,
  random_ops,
  state_ops,
  variables,
)
from tensorflow.python.training import queue_runner_impl
from tensorflow.python.util.tf_export import tf_export


def _local_variable(value: Any, name: str, **arguments: Any) -> Any:
  collections = [ops.GraphKeys.LOCAL_VARIABLES]
  return variables.Variable(value, False, collections, name=name, **arguments)


def summarize_fullness(name: str, count: Tensor, room: int) -> None:
  """Adds a scalar summary of the share of a queue that is in use."""
  from tensorflow.python.summary import summary

  with contextlib.suppress(ZeroDivisionError):
    summary.scalar(name, math_ops.cast(count, dtypes.float32) * (1.0 / room))


@tf_export("train.match_filenames_once", "io.match_filenames_once")
def match_filenames_once(pattern: TensorLike, name: str | None = None) -> Any:
  """Returns a local variable that holds the files matching `pattern` when it is initialised."""
  with ops.name_scope(name, "matching_filenames", [pattern]) as scope:
    return _local_variable(file_ops.matching_files(pattern), scope, validate_shape=False)


@tf_export("train.limit_epochs")
def limit_epochs(tensor: Any, num_epochs: int | None = None, name: str | None = None) -> Any:
  """Returns `tensor` `num_epochs` times, by a local variable, and then raises OutOfRangeError."""
  if num_epochs is None:
    return tensor
  if num_epochs <= 0:
    raise ValueError(f"num_epochs must be > 0 not {num_epochs}.")
  with ops.name_scope(name, "limit_epochs", [tensor]) as scope:
    epochs = _local_variable(array_ops.constant(0, dtypes.int64), "epochs")
    with ops.control_dependencies([state_ops.count_up_to(epochs, num_epochs)]):
      return array_ops.identity(tensor, name=scope)


@tf_export("train.input_producer")
def input_producer(
  input_tensor: TensorLike,
  element_shape: Any = None,
  num_epochs: int | None = None,
  shuffle: bool = True,
  seed: int | None = None,
  capacity: int = 32,
  shared_name: str | None = None,
  summary_name: str | None = None,
  name: str | None = None,
  cancel_op: Operation | None = None,
) -> queues.FIFOQueue:
  """Returns a queue of the rows of `input_tensor`, and adds its runner to the graph.

  Each row comes `num_epochs` times, or for ever; with `shuffle`, in a new order each epoch.
  `num_epochs` is counted in a local variable, which must be initialised.
  """
  with ops.name_scope(name, "input_producer", [input_tensor]) as scope:
    rows = ops.convert_to_tensor(input_tensor, name="input_tensor")
    shape = rows.shape[1:].merge_with(element_shape)
    if not shape.is_fully_defined():
      raise ValueError(
        "Either `input_tensor` must have a fully defined shape or `element_shape` must be specified"
      )
    if shuffle:
      rows = random_ops.random_shuffle(rows, seed=seed)
    rows = limit_epochs(rows, num_epochs)
    queue = queues.FIFOQueue(capacity, [rows.dtype.base_dtype], [shape], None, shared_name, scope)
    runner = queue_runner_impl.QueueRunner(queue, [queue.enqueue_many([rows])], cancel_op=cancel_op)
    queue_runner_impl.add_queue_runner(runner)
    if summary_name is not None:
      summarize_fullness(summary_name, queue.size(), capacity)
    return queue


@tf_export("train.string_input_producer")
def string_input_producer(
  string_tensor: TensorLike,
  num_epochs: int | None = None,
  shuffle: bool = True,
  seed: int | None = None,
  capacity: int = 32,
  shared_name: str | None = None,
  name: str | None = None,
  cancel_op: Operation | None = None,
) -> queues.FIFOQueue:
  """Returns an `input_producer` of a vector of strings, such as names of files."""
  complaint = "string_input_producer requires a non-null input tensor"
  if isinstance(string_tensor, list | tuple) and not string_tensor:
    raise ValueError(complaint)
  with ops.name_scope(name, "input_producer", [string_tensor]) as scope:
    strings = ops.convert_to_tensor(string_tensor, dtypes.string)
    has_some = control_flow_ops.Assert(math_ops.greater(array_ops.size(strings), 0), [complaint])
    with ops.control_dependencies([has_some]):
      strings = array_ops.identity(strings)
    summary_name = f"fraction_of_{capacity}_full"
    return input_producer(
      strings, [], num_epochs, shuffle, seed, capacity, shared_name, summary_name, scope, cancel_op
    )


@tf_export("train.range_input_producer")
def range_input_producer(
  limit: TensorLike,
  num_epochs: int | None = None,
  shuffle: bool = True,
  seed: int | None = None,
  capacity: int = 32,
  shared_name: str | None = None,
  name: str | None = None,
) -> queues.FIFOQueue:
  """Returns an `input_producer` of the integers from 0 to `limit - 1`."""
  with ops.name_scope(name, "input_producer", [limit]) as scope:
    numbers, summary_name = math_ops.range(limit), f"fraction_of_{capacity}_full"
    return input_producer(
      numbers, [], num_epochs, shuffle, seed, capacity, shared_name, summary_name, scope
    )


@tf_export("train.slice_input_producer")
def slice_input_producer(
  tensor_list: Sequence[Any],
  num_epochs: int | None = None,
  shuffle: bool = True,
  seed: int | None = None,
  capacity: int = 32,
  shared_name: str | None = None,
  name: str | None = None,
) -> list[Tensor]:
  """Returns the same row of each tensor, and in each run another, as `input_producer` orders."""
  with ops.name_scope(name, "input_producer", tensor_list):
    tensors = ops.convert_n_to_tensor_or_indexed_slices(tensor_list)
    if not tensors:
      raise ValueError("Expected at least one tensor in slice_input_producer().")
    count = array_ops.shape(tensors[0])[0]
    row = range_input_producer(count, num_epochs, shuffle, seed, capacity, shared_name).dequeue()
    return [array_ops.gather(tensor, row) for tensor in tensors]
