"""Changes how often each class occurs, by dropping elements."""

from typing import Any

from tensorflow.python.data.experimental.ops import transformations
from tensorflow.python.data.experimental.ops.random_ops import RandomDataset
from tensorflow.python.data.ops.dataset_ops import Dataset, Function, Transformation
from tensorflow.python.framework import dtypes
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, math_ops
from tensorflow.python.util.tf_export import tf_export

_PRIOR_COUNT = 10.0  # Of each class, so that the first estimates are not wild.


@tf_export("data.experimental.rejection_resample")
def rejection_resample(
  class_func: Function,
  target_dist: TensorLike,
  initial_dist: TensorLike | None = None,
  seed: Any = None,
) -> Transformation:
  """Has pairs of a class and an element, with the classes in the proportions of `target_dist`.

  Without `initial_dist`, the input's proportions are estimated as it goes.
  """

  def transform(dataset: Dataset) -> Dataset:
    target = math_ops.cast(target_dist, dtypes.float64)
    estimates = initial_dist is None
    prior = array_ops.ones_like(target) * _PRIOR_COUNT if estimates else initial_dist

    def judge(counts: Tensor, drawn: tuple[Any, Tensor]) -> tuple[Tensor, Any]:
      element, word = drawn
      label = class_func(*element) if type(element) is tuple else class_func(element)
      if estimates:
        counts += array_ops.one_hot(label, array_ops.size(target), dtype=dtypes.float64)
      ratios = math_ops.div_no_nan(target, counts)
      chance = array_ops.gather(ratios, label) / math_ops.reduce_max(ratios)
      return counts, (math_ops.cast(word, dtypes.float64) < chance * 2.0**32, (label, element))

    judged = Dataset.zip((dataset, RandomDataset(seed))).apply(
      transformations.scan(math_ops.cast(prior, dtypes.float64), judge)
    )
    return judged.filter(lambda keep, _: keep).map(lambda _, pair: pair)

  return transform
