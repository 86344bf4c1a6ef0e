"""The transformations that are one op each."""

from typing import Any

from tensorflow.python.data.ops import structured_function
from tensorflow.python.data.ops.dataset_ops import Dataset, Function, Transformation
from tensorflow.python.data.util import random_seed, structure
from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import TensorLike
from tensorflow.python.ops import gen_dataset_ops
from tensorflow.python.util.tf_export import tf_export


@tf_export("data.experimental.ignore_errors")
def ignore_errors() -> Transformation:
  """Leaves out the elements that fail, and the rest of a file that is damaged."""
  return lambda dataset: dataset._then(gen_dataset_ops.experimental_ignore_errors_dataset)


@tf_export("data.experimental.enumerate_dataset")
def enumerate_dataset(start: TensorLike = 0) -> Transformation:
  """See `Dataset.enumerate`."""
  return lambda dataset: dataset.enumerate(start)


@tf_export("data.experimental.shuffle_and_repeat")
def shuffle_and_repeat(
  buffer_size: TensorLike, count: TensorLike | None = None, seed: Any = None
) -> Transformation:
  """The same as `shuffle`, then `repeat`."""
  return lambda dataset: dataset._then(
    gen_dataset_ops.shuffle_and_repeat_dataset,
    buffer_size,
    *random_seed.get_seed(seed),
    -1 if count is None else count,
  )


@tf_export("data.experimental.take_while")
def take_while(predicate: Function) -> Transformation:
  """Ends at the first element for which `predicate` returns false."""

  def transform(dataset: Dataset) -> Dataset:
    f = dataset._trace(predicate, "take_while")
    f.check_returns_scalar(dtypes.bool, "predicate")
    op = gen_dataset_ops.experimental_take_while_dataset
    return dataset._then(op, f.captured, predicate=f.added())

  return transform


@tf_export("data.experimental.unique")
def unique() -> Transformation:
  """Leaves out the elements that came before."""

  def transform(dataset: Dataset) -> Dataset:
    if dataset.output_types not in (dtypes.int32, dtypes.int64, dtypes.string):
      raise TypeError(f"unique needs one int32, int64 or string component, not {dataset!r}.")
    return dataset._then(gen_dataset_ops.experimental_unique_dataset)

  return transform


@tf_export("data.experimental.scan")
def scan(initial_state: Any, scan_func: Function) -> Transformation:
  """Maps with state: `scan_func(state, element)` returns the next state and the new element."""

  def state_of(output_spec: Any) -> Any:
    if not isinstance(output_spec, tuple) or len(output_spec) != 2:
      raise TypeError("The scan function must return a pair: the new state and the output value.")
    return output_spec[0]

  def transform(dataset: Dataset) -> Dataset:
    state = structure.normalize_element(initial_state)
    specs = structure.type_spec_from_value(state), dataset.element_spec
    f, _ = structured_function.trace_with_state(
      scan_func, "scan", *specs, dataset._variant_tensor, state_of
    )
    inputs = structure.to_tensor_list(state), f.captured, f.added()
    op = gen_dataset_ops.experimental_scan_dataset
    return dataset._then(op, *inputs, preserve_cardinality=True, spec=f.output_spec[1])

  return transform


@tf_export("data.experimental.Counter")
def Counter(start: TensorLike = 0, step: TensorLike = 1, dtype: Any = dtypes.int64) -> Dataset:
  """Counts for ever."""
  first, stride = (ops.convert_to_tensor(x, dtype) for x in (start, step))
  ticks = Dataset.from_tensors(0).repeat()
  return ticks.apply(scan(first, lambda count, _: (count + stride, count)))


@tf_export("data.experimental.copy_to_device")
def copy_to_device(target_device: str, source_device: str = "/cpu:0") -> Transformation:
  """Changes nothing: an element moves to a device in the step that uses it there."""
  return lambda dataset: dataset


@tf_export("data.experimental.prefetch_to_device")
def prefetch_to_device(device: str, buffer_size: TensorLike | None = None) -> Transformation:
  """Prefetches on the host. An element moves to a device in the step that uses it there."""
  return lambda dataset: dataset.prefetch(buffer_size)
