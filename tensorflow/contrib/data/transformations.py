"""What `tf.contrib.data` has and `tf.data.experimental` lacks."""

from collections.abc import Callable, Sequence
from typing import Any

from tensorflow.python.data.experimental.ops import consumers, grouping, interleave_ops, readers
from tensorflow.python.data.ops.dataset_ops import Dataset, Function, Transformation
from tensorflow.python.data.ops.readers import TFRecordDataset
from tensorflow.python.data.util import nest, structure
from tensorflow.python.framework.ops import TensorLike
from tensorflow.python.ops import array_ops, gen_dataset_ops

__all__ = [
  "assert_element_shape",
  "batch_and_drop_remainder",
  "padded_batch_and_drop_remainder",
  "read_batch_features",
  "reduce_dataset",
  "sliding_window_batch",
  "sloppy_interleave",
]


def assert_element_shape(expected_shapes: Any) -> Transformation:
  """Gives the elements these static shapes, and checks each against them."""

  def transform(dataset: Dataset) -> Dataset:
    def check(*args: Any) -> Any:
      element = args if type(dataset.element_spec) is tuple else args[0]
      return nest.map_structure(array_ops.ensure_shape, element, expected_shapes)

    return dataset.map(check)

  return transform


def batch_and_drop_remainder(batch_size: TensorLike) -> Transformation:
  return lambda dataset: dataset.batch(batch_size, drop_remainder=True)


def padded_batch_and_drop_remainder(
  batch_size: TensorLike, padded_shapes: Any, padding_values: Any = None
) -> Transformation:
  return lambda dataset: dataset.padded_batch(batch_size, padded_shapes, padding_values, True)


def sloppy_interleave(
  map_func: Function, cycle_length: Any, block_length: Any = 1
) -> Transformation:
  return interleave_ops.parallel_interleave(map_func, cycle_length, block_length, sloppy=True)


def sliding_window_batch(
  window_size: TensorLike,
  stride: TensorLike | None = None,
  window_shift: TensorLike | None = None,
  window_stride: TensorLike = 1,
) -> Transformation:
  """Stacks each whole window, as `Dataset.window` cuts them. `stride` is an old `window_shift`."""
  if stride is not None and window_shift is not None:
    raise ValueError("Cannot specify both `stride` and `window_shift`")
  shift = next(x for x in (stride, window_shift, 1) if x is not None)
  op = gen_dataset_ops.experimental_sliding_window_dataset
  return lambda dataset: dataset._then(
    op, window_size, shift, window_stride, spec=structure.batch(dataset.element_spec, None)
  )


def reduce_dataset(dataset: Dataset, reducer: grouping.Reducer) -> Any:
  """Returns what `reducer` makes of all the elements, of which there must be some."""
  return consumers.get_single_element(
    dataset.apply(grouping.group_by_reducer(lambda *_: 0, reducer))
  )


def read_batch_features(
  file_pattern: Any,
  batch_size: int,
  features: Any,
  reader: Callable[..., Dataset] = TFRecordDataset,
  reader_args: Sequence[Any] | None = None,
  randomize_input: bool = True,
  num_epochs: int | None = None,
  capacity: int = 10000,
) -> Any:
  """Returns the next batch of `make_batched_features_dataset`."""
  dataset = readers.make_batched_features_dataset(
    file_pattern,
    batch_size,
    features,
    reader,
    reader_args=reader_args,
    num_epochs=num_epochs,
    shuffle=randomize_input,
    shuffle_buffer_size=capacity,
  )
  return dataset.make_one_shot_iterator().get_next()
