"""Transformations that gather elements by a key."""

from collections.abc import Sequence
from typing import Any

from tensorflow.python.data.ops import structured_function
from tensorflow.python.data.ops.dataset_ops import Dataset, DatasetSpec, Function, Transformation
from tensorflow.python.data.ops.structured_function import StructuredFunction
from tensorflow.python.data.util import nest
from tensorflow.python.framework import constant_op, dtypes, ops, tensor_shape
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.framework.tensor_spec import TensorSpec
from tensorflow.python.ops import array_ops, check_ops, gen_dataset_ops, math_ops
from tensorflow.python.util.tf_export import tf_export

_KEY = TensorSpec([], dtypes.int64)


def _trace_integer(dataset: Dataset, func: Function, name: str, spec: Any) -> StructuredFunction:
  def integer(*args: Any) -> Tensor:
    return ops.convert_to_tensor(func(*args), preferred_dtype=dtypes.int64)

  function = dataset._trace(integer, name, spec)
  function.check_returns_scalar(dtypes.int64, name)
  return function


def _grouped(dataset: Dataset, op: Function, spec: Any, *functions: StructuredFunction) -> Dataset:
  captured, names = [f.captured for f in functions], [f.added() for f in functions]
  return dataset._then(op, *captured, *names, spec=spec)


@tf_export("data.experimental.group_by_window")
def group_by_window(
  key_func: Function,
  reduce_func: Function,
  window_size: TensorLike | None = None,
  window_size_func: Function | None = None,
) -> Transformation:
  """Gathers elements by key, and has the datasets that `reduce_func(key, window)` returns.

  A window leaves when it has `window_size` or `window_size_func(key)` elements, or at the end.
  """
  if (window_size is None) == (window_size_func is None):
    raise ValueError("Must pass either window_size or window_size_func.")

  def transform(dataset: Dataset) -> Dataset:
    key = _trace_integer(dataset, key_func, "key_func", dataset.element_spec)
    size_func = window_size_func or (lambda _: window_size)
    size = _trace_integer(dataset, size_func, "window_size_func", _KEY)
    reduce = dataset._trace(reduce_func, "reduce_func", (_KEY, dataset._type_spec))
    if not isinstance(reduce.output_spec, DatasetSpec):
      raise TypeError("`reduce_func` must return a `Dataset` object.")
    op = gen_dataset_ops.experimental_group_by_window_dataset
    return _grouped(dataset, op, reduce.output_spec._element_spec, key, reduce, size)

  return transform


@tf_export("data.experimental.Reducer")
class Reducer:
  """Makes a key's first state, the next of a state and an element, and the result of the last."""

  def __init__(self, init_func: Function, reduce_func: Function, finalize_func: Function) -> None:
    self.init_func = init_func
    self.reduce_func = reduce_func
    self.finalize_func = finalize_func


@tf_export("data.experimental.group_by_reducer")
def group_by_reducer(key_func: Function, reducer: Reducer) -> Transformation:
  """Has one element for each key, in the keys' order."""

  def transform(dataset: Dataset) -> Dataset:
    key = _trace_integer(dataset, key_func, "key_func", dataset.element_spec)
    init = dataset._trace(reducer.init_func, "init_func", _KEY)
    reduce, state_spec = structured_function.trace_with_state(
      reducer.reduce_func, "reduce", init.output_spec, dataset.element_spec, dataset._variant_tensor
    )
    finalize = dataset._trace(reducer.finalize_func, "finalize_func", state_spec)
    op = gen_dataset_ops.experimental_group_by_reducer_dataset
    return _grouped(dataset, op, finalize.output_spec, key, init, reduce, finalize)

  return transform


@tf_export("data.experimental.bucket_by_sequence_length")
def bucket_by_sequence_length(
  element_length_func: Function,
  bucket_boundaries: Sequence[int],
  bucket_batch_sizes: Sequence[int],
  padded_shapes: Any = None,
  padding_values: Any = None,
  pad_to_bucket_boundary: bool = False,
  no_padding: bool = False,
  drop_remainder: bool = False,
) -> Transformation:
  """Batches elements of similar length together, so that they need little padding.

  Args:
    element_length_func: Returns an element's length.
    bucket_boundaries: Increasing lengths, each the least of a bucket after the first.
    bucket_batch_sizes: One for each bucket, so one more than there are boundaries.
    padded_shapes: As for `padded_batch`; by default, the elements' static shapes.
    padding_values: As for `padded_batch`.
    pad_to_bucket_boundary: Pads to the bucket's greatest length, not the batch's. No element may
      then be in the last bucket.
    no_padding: Uses `batch`, as sparse tensors need.
    drop_remainder: Leaves out each bucket's last batch if it is short.
  """
  if len(bucket_batch_sizes) != len(bucket_boundaries) + 1:
    raise ValueError("len(bucket_batch_sizes) must equal len(bucket_boundaries) + 1")

  def boundaries() -> Tensor:
    return constant_op.constant(list(bucket_boundaries), dtypes.int64)

  def bucket_of(*element: Any) -> Tensor:
    length = math_ops.cast(element_length_func(*element), dtypes.int64)
    return math_ops.reduce_sum(math_ops.cast(length >= boundaries(), dtypes.int64))

  def batch_size(bucket: Tensor) -> Tensor:
    return array_ops.gather(constant_op.constant(list(bucket_batch_sizes), dtypes.int64), bucket)

  def batch(bucket: Tensor, window: Dataset) -> Dataset:
    if no_padding:
      return window.batch(batch_size(bucket), drop_remainder)
    shapes = window.output_shapes if padded_shapes is None else padded_shapes
    if pad_to_bucket_boundary:
      message = "With pad_to_bucket_boundary, elements must have length < max(bucket_boundaries)."
      last = constant_op.constant(len(bucket_boundaries), dtypes.int64)
      with ops.control_dependencies([check_ops.assert_less(bucket, last, message=message)]):
        longest = array_ops.gather(boundaries(), bucket) - 1
      shapes = nest.map_structure_up_to(
        window.element_spec,
        lambda shape: [longest if n is None else n for n in tensor_shape.as_shape(shape).as_list()],
        shapes,
      )
    return window.padded_batch(batch_size(bucket), shapes, padding_values, drop_remainder)

  return group_by_window(bucket_of, batch, window_size_func=batch_size)
