"""Ways to take elements from several datasets."""

import functools
from collections.abc import Sequence
from typing import Any

from tensorflow.python.data.experimental.ops.random_ops import RandomDataset
from tensorflow.python.data.ops.dataset_ops import Dataset, Function, Transformation
from tensorflow.python.data.ops.readers import given_or
from tensorflow.python.data.util import structure
from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.framework.tensor_spec import TensorSpec
from tensorflow.python.ops import array_ops, gen_dataset_ops, math_ops, stateless_random_ops
from tensorflow.python.util.tf_export import tf_export


@tf_export("data.experimental.parallel_interleave")
def parallel_interleave(
  map_func: Function,
  cycle_length: Any,
  block_length: Any = 1,
  sloppy: TensorLike = False,
  buffer_output_elements: TensorLike | None = None,
  prefetch_input_elements: TensorLike | None = None,
) -> Transformation:
  """Like `Dataset.interleave`, with a thread for each open dataset.

  With `sloppy`, a dataset that has nothing ready loses its turn.
  """
  buffers = (
    given_or(buffer_output_elements, 2 * block_length),
    given_or(prefetch_input_elements, 2 * cycle_length),
  )
  op = gen_dataset_ops.experimental_parallel_interleave_dataset
  return lambda dataset: dataset._then_flatten(
    op, map_func, cycle_length, block_length, sloppy, *buffers
  )


@tf_export("data.experimental.choose_from_datasets")
def choose_from_datasets(datasets: Sequence[Dataset], choice_dataset: Dataset) -> Dataset:
  """Takes each element from the dataset that the next choice names, unless that has ended."""
  if not structure.are_compatible(choice_dataset.element_spec, TensorSpec([], dtypes.int64)):
    raise TypeError("`choice_dataset` must be a dataset of scalar `tf.int64` tensors.")
  if not datasets:
    raise ValueError("`datasets` must not be empty.")
  spec = functools.reduce(structure.relax, map(structure.get_structure, datasets))
  variant = gen_dataset_ops.experimental_directed_interleave_dataset(
    choice_dataset._variant_tensor,
    [dataset._variant_tensor for dataset in datasets],
    **structure.flat_attrs(spec),
  )
  return Dataset(variant, spec, [choice_dataset, *datasets])


@tf_export("data.experimental.sample_from_datasets")
def sample_from_datasets(
  datasets: Sequence[Dataset], weights: Any = None, seed: Any = None
) -> Dataset:
  """Takes each element from a random dataset. `weights` is a vector, or a dataset of vectors."""

  def choose(logits: Tensor, seeds: Tensor) -> Tensor:
    choice = stateless_random_ops.stateless_multinomial(logits[array_ops.newaxis], 1, seeds)
    return array_ops.reshape(choice, [])

  seeds = RandomDataset(seed).batch(2)
  if isinstance(weights, Dataset):
    choices = Dataset.zip((weights.map(math_ops.log), seeds)).map(choose)
    return choose_from_datasets(datasets, choices)
  weights = ops.convert_to_tensor(given_or(weights, [1.0] * len(datasets)), name="weights")
  if weights.dtype not in (dtypes.float32, dtypes.float64):
    raise TypeError("`weights` must be convertible to a tensor of `tf.float32` or `tf.float64`.")
  if not weights.shape.is_compatible_with([len(datasets)]):
    raise ValueError("`weights` must be a vector of length `len(datasets)`.")
  logits = math_ops.log(weights)
  return choose_from_datasets(datasets, seeds.map(lambda pair: choose(logits, pair)))
