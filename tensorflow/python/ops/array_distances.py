"""Distances between sequences."""

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.framework.sparse_tensor import SparseTensor, SparseTensorValue
from tensorflow.python.ops import gen_array_ops
from tensorflow.python.util.tf_export import tf_export

ops.NotDifferentiable("EditDistance")


@tf_export("edit_distance")
def edit_distance(
  hypothesis: SparseTensor | SparseTensorValue,
  truth: SparseTensor | SparseTensorValue,
  normalize: bool = True,
  name: str | None = "edit_distance",
) -> Tensor:
  """Returns the Levenshtein distances between the sequences along the last axes.

  `normalize` divides each by the length of its truth, which gives infinity if only that is empty.
  """
  for label, value in ("Hypothesis", hypothesis), ("Truth", truth):
    if not isinstance(value, SparseTensor | SparseTensorValue):
      raise TypeError(f"{label} must be a SparseTensor, not {type(value).__name__}")
  return gen_array_ops.edit_distance(
    hypothesis.indices,
    hypothesis.values,
    hypothesis.dense_shape,
    truth.indices,
    truth.values,
    truth.dense_shape,
    normalize,
    name=name,
  )
