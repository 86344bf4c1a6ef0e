"""Descriptions of tensors."""

from typing import Any

from tensorflow.python.framework import dtypes, ops, tensor_shape
from tensorflow.python.util.tf_export import tf_export


@tf_export("TensorSpec")
class TensorSpec:
  """The shape, dtype and, if it matters, the name of a tensor that need not exist yet."""

  def __init__(self, shape: Any, dtype: Any = dtypes.float32, name: str | None = None) -> None:
    self._shape = tensor_shape.TensorShape(shape)
    self._dtype = dtypes.as_dtype(dtype)
    self._name = name

  @classmethod
  def from_spec(cls, spec: "TensorSpec", name: str | None = None) -> "TensorSpec":
    return cls(spec.shape, spec.dtype, name or spec.name)

  @classmethod
  def from_tensor(cls, tensor: ops.Tensor, name: str | None = None) -> "TensorSpec":
    if not isinstance(tensor, ops.Tensor):
      raise ValueError(f"`tensor` should be a tf.Tensor, not {tensor!r}")
    return cls(tensor.shape, tensor.dtype, name or tensor.op.name)

  @property
  def shape(self) -> tensor_shape.TensorShape:
    return self._shape

  @property
  def dtype(self) -> dtypes.DType:
    return self._dtype

  @property
  def name(self) -> str | None:
    return self._name

  @property
  def value_type(self) -> type:
    return ops.Tensor

  def is_compatible_with(self, spec_or_tensor: Any) -> bool:
    """Whether some tensor could fit both descriptions. Names are not compared."""
    same_type = self._dtype.is_compatible_with(spec_or_tensor.dtype)
    return same_type and self._shape.is_compatible_with(spec_or_tensor.shape)

  def _key(self) -> tuple[Any, ...]:
    sizes = None if self._shape.rank is None else tuple(self._shape.as_list())
    return sizes, self._dtype, self._name

  def __eq__(self, other: object) -> bool:
    return isinstance(other, TensorSpec) and self._key() == other._key()

  def __hash__(self) -> int:
    return hash(self._key())

  def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
    return TensorSpec, self._key()

  def __repr__(self) -> str:
    return f"TensorSpec(shape={self._shape}, dtype={self._dtype!r}, name={self._name!r})"
