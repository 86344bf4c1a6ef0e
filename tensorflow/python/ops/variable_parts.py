"""One large variable that is held as several, each perhaps on its own device."""

from collections.abc import Iterator, Sequence
from typing import Any

from tensorflow.python.framework import dtypes, ops, tensor_shape
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops


class PartitionInfo:
  """Tells an initializer which block of a larger variable it is making."""

  def __init__(self, full_shape: Sequence[int], var_offset: Sequence[int]) -> None:
    if len(full_shape) != len(var_offset):
      raise ValueError(f"var_offset {var_offset} and full_shape {full_shape} differ in length.")
    self.full_shape, self.var_offset = list(full_shape), list(var_offset)

  def single_slice_dim(self, shape: Sequence[int]) -> int | None:
    """Returns the one axis along which a block of `shape` is not whole, or None."""
    axes = [axis for axis, size in enumerate(shape) if size != self.full_shape[axis]]
    if len(axes) > 1:
      raise ValueError(f"Shape {shape} is a slice of {self.full_shape} along several axes.")
    return axes[0] if axes else None

  def single_offset(self, shape: Sequence[int]) -> int:
    """Returns the block's offset along that axis."""
    axis = self.single_slice_dim(shape)
    return 0 if axis is None else self.var_offset[axis]


def cut(shape: Sequence[int], partitions: Sequence[int]) -> list[tuple[list[int], list[int]]]:
  """Returns the offset and shape of each part. If they cannot be equal, the first are larger."""
  if not isinstance(partitions, Sequence) or len(partitions) != len(shape):
    raise ValueError(f"Partitioner must return a count for each axis of {shape}: {partitions}")
  if min(partitions) < 1:
    raise ValueError(f"Partitioner returned zero partitions for some axes: {partitions}")
  if sum(count > 1 for count in partitions) > 1:
    raise ValueError(f"Can only slice a variable along one dimension: {shape} by {partitions}")
  count = max(partitions)
  axis = partitions.index(count)
  if count > max(shape[axis], 1):
    raise ValueError(f"Cannot have more slices than size: {shape} by {partitions}")
  least, spare = divmod(shape[axis], count)
  parts = []
  for index in range(count):
    offset, sizes = [0] * len(shape), list(shape)
    offset[axis], sizes[axis] = index * least + min(index, spare), least + (index < spare)
    parts.append((offset, sizes))
  return parts


class PartitionedVariable:
  """The parts of a variable, in order. As a tensor, it is their concatenation."""

  def __init__(
    self,
    name: str,
    shape: Any,
    dtype: dtypes.DType,
    variable_list: Sequence[Any],
    partitions: Sequence[int],
  ) -> None:
    if not variable_list or any(part._get_save_slice_info() is None for part in variable_list):
      raise ValueError(f"variable_list must be parts that have a save_slice_info: {variable_list}")
    self._name = name
    self._shape = tensor_shape.as_shape(shape)
    self._dtype = dtype
    self._variable_list = sorted(variable_list, key=lambda part: part._save_slice_info.var_offset)
    self._partitions = list(partitions)
    self._axis = self._partitions.index(max(partitions))

  @property
  def name(self) -> str:
    return self._name

  @property
  def dtype(self) -> dtypes.DType:
    return self._dtype

  @property
  def shape(self) -> tensor_shape.TensorShape:
    return self._shape

  def get_shape(self) -> tensor_shape.TensorShape:
    """Returns `shape`."""
    return self._shape

  def __iter__(self) -> Iterator[Any]:
    return iter(self._variable_list)

  def __len__(self) -> int:
    return len(self._variable_list)

  def _get_variable_list(self) -> list[Any]:
    return self._variable_list

  def _get_partitions(self) -> list[int]:
    return self._partitions

  def as_tensor(self) -> Tensor:
    """Returns the whole value."""
    with ops.name_scope(f"{self._name}/ConcatPartitions/", values=self._variable_list):
      whole = array_ops.concat(self._variable_list, self._axis)
      with ops.name_scope(None):
        return array_ops.identity(whole, name=self._name)

  def _update(
    self, kind: str, value: TensorLike, use_locking: bool, name: str | None, read_value: bool
  ) -> list[Any]:
    if isinstance(value, list | PartitionedVariable) and len(value) == len(self):
      pieces = list(value)
    else:
      sizes = [part.shape.as_list()[self._axis] for part in self]
      pieces = array_ops.split(ops.convert_to_tensor(value, self._dtype), sizes, self._axis)
    return [
      part._update(kind, piece, use_locking, name and f"{name}_{index}", read_value)
      for index, (part, piece) in enumerate(zip(self, pieces))
    ]

  def assign(
    self, value: Any, use_locking: bool = False, name: str | None = None, read_value: bool = True
  ) -> list[Any]:
    """Returns an assignment for each part. `value` is whole, or a list with an item per part."""
    return self._update("assign", value, use_locking, name, read_value)

  def assign_add(
    self, value: Any, use_locking: bool = False, name: str | None = None, read_value: bool = True
  ) -> list[Any]:
    """Like `assign`, but adds."""
    return self._update("assign_add", value, use_locking, name, read_value)

  def assign_sub(
    self, value: Any, use_locking: bool = False, name: str | None = None, read_value: bool = True
  ) -> list[Any]:
    """Like `assign`, but subtracts."""
    return self._update("assign_sub", value, use_locking, name, read_value)


def _to_tensor(
  variable: PartitionedVariable, dtype: Any = None, name: str | None = None, as_ref: bool = False
) -> Tensor:
  if as_ref:
    raise NotImplementedError(f"The PartitionedVariable {variable.name} is no mutable tensor.")
  return ops.convert_to_tensor(variable.as_tensor(), dtype)


ops.register_tensor_conversion_function(PartitionedVariable, _to_tensor)
