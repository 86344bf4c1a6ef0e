"""Ops that take a whole dataset."""

import os
from typing import Any

from tensorflow.python.data.ops.dataset_ops import Dataset
from tensorflow.python.data.util import structure
from tensorflow.python.framework import dtypes
from tensorflow.python.framework.ops import Operation, Tensor, TensorLike
from tensorflow.python.framework.tensor_spec import TensorSpec
from tensorflow.python.ops import gen_dataset_ops
from tensorflow.python.util.tf_export import tf_export

INFINITE = -1
UNKNOWN = -2
tf_export("data.experimental.INFINITE_CARDINALITY").export_constant(__name__, "INFINITE")
tf_export("data.experimental.UNKNOWN_CARDINALITY").export_constant(__name__, "UNKNOWN")


@tf_export("data.experimental.cardinality")
def cardinality(dataset: Dataset) -> Tensor:
  """Returns the number of elements, `INFINITE_CARDINALITY` or `UNKNOWN_CARDINALITY`."""
  return gen_dataset_ops.experimental_dataset_cardinality(dataset._variant_tensor)


@tf_export("data.experimental.get_single_element")
def get_single_element(dataset: Dataset) -> Any:
  """Returns the element of a dataset that has exactly one, without an iterator."""
  spec = structure.get_structure(dataset)
  op = gen_dataset_ops.dataset_to_single_element
  return structure.from_tensor_list(spec, op(dataset._apply_options(), **dataset._flat_structure))


@tf_export("data.experimental.TFRecordWriter")
class TFRecordWriter:
  """Writes a dataset of strings to a file, which appears only once it is whole."""

  def __init__(self, filename: Any, compression_type: TensorLike | None = None) -> None:
    self._filename = os.fspath(filename) if isinstance(filename, os.PathLike) else filename
    self._compression_type = "" if compression_type is None else compression_type

  def write(self, dataset: Dataset) -> Operation:
    spec = structure.get_structure(dataset)
    if not structure.are_compatible(spec, TensorSpec([], dtypes.string)):
      raise TypeError(f"`dataset` must produce scalar strings, but is {dataset!r}.")
    return gen_dataset_ops.experimental_dataset_to_tf_record(
      dataset._apply_options(), self._filename, self._compression_type
    )
