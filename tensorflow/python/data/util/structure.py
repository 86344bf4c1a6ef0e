"""The spec of an element: a nest with a description of each component.

In the graph, each component is one tensor. One that is not dense travels as a variant.
"""

from collections.abc import Sequence
from typing import Any

from tensorflow.python.data.util import nest
from tensorflow.python.framework import dtypes, ops, sparse_tensor, tensor_shape
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.framework.tensor_shape import TensorShape
from tensorflow.python.framework.tensor_spec import TensorSpec
from tensorflow.python.ops import array_ops, sparse_storage
from tensorflow.python.util.tf_export import tf_export


@tf_export("SparseTensorSpec")
class SparseTensorSpec:
  """The dense shape and the dtype of a sparse tensor."""

  value_type = sparse_tensor.SparseTensor

  def __init__(self, shape: Any = None, dtype: Any = dtypes.float32) -> None:
    self.shape = tensor_shape.as_shape(shape)
    self.dtype = dtypes.as_dtype(dtype)

  def is_compatible_with(self, spec_or_value: Any) -> bool:
    return are_compatible(self, _spec_if_value(spec_or_value))

  def __eq__(self, other: object) -> bool:
    return isinstance(other, SparseTensorSpec) and repr(self) == repr(other)

  def __hash__(self) -> int:
    return hash(repr(self))

  def __repr__(self) -> str:
    return f"SparseTensorSpec({self.shape!r}, {self.dtype!r})"


class Container:
  """A value that is one scalar variant, which holds elements: a dataset or an optional."""

  _variant_tensor: Tensor

  @property
  def _type_spec(self) -> "ContainerSpec":
    raise NotImplementedError


class ContainerSpec:
  """Describes a `Container`."""

  def __init__(self, element_spec: Any) -> None:
    self._element_spec = element_spec

  @staticmethod
  def from_value(value: Container) -> "ContainerSpec":
    return value._type_spec

  def is_compatible_with(self, spec_or_value: Any) -> bool:
    return are_compatible(self, _spec_if_value(spec_or_value))

  def _from_variant(self, variant: Tensor) -> Container:
    raise NotImplementedError

  def __eq__(self, other: Any) -> bool:
    return type(other) is type(self) and self._element_spec == other._element_spec

  def __hash__(self) -> int:
    return hash(tuple(nest.flatten(self._element_spec)))

  def __repr__(self) -> str:
    return f"{type(self).__name__}({self._element_spec!r})"


@tf_export("data.experimental.TensorStructure")
def tensor_structure(dtype: Any, shape: Any) -> TensorSpec:
  return TensorSpec(shape, dtype)


@tf_export("data.experimental.SparseTensorStructure")
def sparse_tensor_structure(dtype: Any, dense_shape: Any) -> SparseTensorSpec:
  return SparseTensorSpec(dense_shape, dtype)


def normalize_element(element: Any) -> Any:
  """Converts each leaf to a tensor, unless it is sparse or a container."""

  def convert(index: int, value: Any) -> Any:
    if sparse_tensor.is_sparse(value):
      return sparse_tensor.as_sparse_tensor(value)
    if isinstance(value, Container):
      return value
    tensor = ops.convert_to_tensor(value, name=f"component_{index}")
    return tensor if tensor.dtype == tensor.dtype.base_dtype else array_ops.identity(tensor)

  return nest.pack_sequence_as(element, [convert(*x) for x in enumerate(nest.flatten(element))])


def _spec_if_value(x: Any) -> Any:
  if isinstance(x, Container):
    return x._type_spec
  if isinstance(x, sparse_tensor.SparseTensor):
    return SparseTensorSpec(x.shape, x.dtype)
  return TensorSpec(x.shape, x.dtype) if isinstance(x, Tensor) else x


def type_spec_from_value(element: Any) -> Any:
  """Describes an element that is normalised."""
  return nest.map_structure(_spec_if_value, element)


def to_tensor_list(element: Any) -> list[Tensor]:
  """Encodes an element that is normalised."""

  def encode(value: Any) -> Tensor:
    if isinstance(value, sparse_tensor.SparseTensor):
      return sparse_storage.serialize_sparse(value, out_type=dtypes.variant)
    return value._variant_tensor if isinstance(value, Container) else value

  return [encode(value) for value in nest.flatten(element)]


def to_batched_tensor_list(element: Any) -> list[Tensor]:
  """Encodes an element so that each row of the tensors encodes a row of it."""
  return [
    sparse_storage.serialize_many_sparse(value, out_type=dtypes.variant)
    if isinstance(value, sparse_tensor.SparseTensor)
    else value
    for value in nest.flatten(element)
  ]


def _decode(spec: Any, tensor: Tensor) -> Any:
  if isinstance(spec, TensorSpec):
    tensor.set_shape(spec.shape)
    return tensor
  if isinstance(spec, ContainerSpec):
    return spec._from_variant(tensor)
  sparse = sparse_storage.deserialize_sparse(tensor, spec.dtype, spec.shape.rank)
  sizes = spec.shape.as_list() if spec.shape.rank else []
  if all(size is None for size in sizes):
    return sparse
  # A sparse tensor's static shape is what can be told of the value of its `dense_shape`.
  dense_shape = [sparse.dense_shape[i] if size is None else size for i, size in enumerate(sizes)]
  return sparse_tensor.SparseTensor(sparse.indices, sparse.values, dense_shape)


def from_tensor_list(element_spec: Any, tensors: Sequence[Tensor]) -> Any:
  specs = nest.flatten(element_spec)
  values = [_decode(spec, tensor) for spec, tensor in zip(specs, tensors, strict=True)]
  return nest.pack_sequence_as(element_spec, values)


def get_flat_tensor_types(element_spec: Any) -> list[dtypes.DType]:
  specs = nest.flatten(element_spec)
  return [spec.dtype if isinstance(spec, TensorSpec) else dtypes.variant for spec in specs]


def get_flat_tensor_shapes(element_spec: Any) -> list[TensorShape]:
  specs = nest.flatten(element_spec)
  return [spec.shape if isinstance(spec, TensorSpec) else TensorShape(None) for spec in specs]


def flat_attrs(element_spec: Any) -> dict[str, Any]:
  """Returns the attributes by which an op describes its elements."""
  return {
    "output_types": get_flat_tensor_types(element_spec),
    "output_shapes": get_flat_tensor_shapes(element_spec),
  }


def _reshaped(spec: Any, change: Any) -> Any:
  if isinstance(spec, ContainerSpec):
    raise TypeError(f"A component that is a {spec!r} cannot be batched or unbatched.")
  return type(spec)(change(spec.shape), spec.dtype)


def batch(element_spec: Any, size: int | None) -> Any:
  """Returns the spec with a new first axis."""
  return nest.map_structure(lambda s: _reshaped(s, TensorShape([size]).concatenate), element_spec)


def unbatch(element_spec: Any) -> Any:
  """Returns the spec without its first axis, on whose size the components must agree."""
  rows = TensorShape([None])

  def drop_rows(shape: TensorShape) -> TensorShape:
    nonlocal rows
    if shape.rank == 0:
      raise ValueError("Unbatching a tensor is only supported for rank >= 1")
    if shape.rank is not None:
      rows[0].assert_is_compatible_with(shape[0])
      rows = rows.merge_with(shape[:1])
    return shape[1:]

  return nest.map_structure(lambda spec: _reshaped(spec, drop_rows), element_spec)


def relax(spec1: Any, spec2: Any) -> Any:
  """Returns a spec that admits both. Raises TypeError if they differ in more than their shapes."""

  def join(a: Any, b: Any) -> Any:
    if type(a) is not type(b) or getattr(a, "dtype", None) != getattr(b, "dtype", None):
      raise TypeError(f"The elements have different types: {spec1!r} and {spec2!r}.")
    if isinstance(a, ContainerSpec):
      return type(a)(relax(a._element_spec, b._element_spec))
    return type(a)(a.shape.most_specific_compatible_shape(b.shape), a.dtype)

  try:
    nest.assert_same_structure(spec1, spec2)
  except ValueError:
    raise TypeError(f"The elements have different structures: {spec1!r} and {spec2!r}.") from None
  return nest.map_structure(join, spec1, spec2)


def are_compatible(spec1: Any, spec2: Any) -> bool:
  """Returns whether some element could fit both."""
  try:
    relax(spec1, spec2)
  except TypeError:
    return False
  return all(
    are_compatible(a._element_spec, b._element_spec)
    if isinstance(a, ContainerSpec)
    else a.shape.is_compatible_with(b.shape)
    for a, b in zip(nest.flatten(spec1), nest.flatten(spec2))
  )


def legacy(element_spec: Any, field: str) -> Any:
  """Returns each component's `dtype`, `shape` or `value_type`; for a container, its spec."""
  return nest.map_structure(
    lambda spec: spec if isinstance(spec, ContainerSpec) else getattr(spec, field), element_spec
  )


def convert_legacy_structure(output_types: Any, output_shapes: Any, output_classes: Any) -> Any:
  """The inverse of `legacy`. Shapes default to unknown, and classes to `Tensor`."""
  if output_shapes is None:
    output_shapes = nest.map_structure(lambda _: None, output_types)
  if output_classes is None:
    output_classes = nest.map_structure(lambda _: Tensor, output_types)

  def make(dtype: Any, shape: Any, kind: Any) -> Any:
    if isinstance(dtype, ContainerSpec):
      return dtype
    if kind not in (Tensor, sparse_tensor.SparseTensor):
      raise TypeError(f"Could not build a structure for output class {kind!r}")
    return (TensorSpec if kind is Tensor else SparseTensorSpec)(tensor_shape.as_shape(shape), dtype)

  return nest.map_structure(make, output_types, output_shapes, output_classes)


class HasElements:
  """The three older descriptions of elements, for a class that has their spec."""

  _element_spec: Any

  @property
  def element_spec(self) -> Any:
    return self._element_spec

  @property
  def output_types(self) -> Any:
    return legacy(self.element_spec, "dtype")

  @property
  def output_shapes(self) -> Any:
    return legacy(self.element_spec, "shape")

  @property
  def output_classes(self) -> Any:
    return legacy(self.element_spec, "value_type")

  @property
  def _flat_structure(self) -> dict[str, Any]:
    return flat_attrs(self.element_spec)


@tf_export("data.experimental.get_structure")
def get_structure(dataset_or_iterator: Any) -> Any:
  """Returns the spec of the elements."""
  if not isinstance(dataset_or_iterator, HasElements):
    raise TypeError(f"Expected a Dataset or an Iterator, but got {type(dataset_or_iterator)}.")
  return dataset_or_iterator.element_spec


@tf_export("data.get_output_types")
def get_legacy_output_types(dataset_or_iterator: Any) -> Any:
  return legacy(get_structure(dataset_or_iterator), "dtype")


@tf_export("data.get_output_shapes")
def get_legacy_output_shapes(dataset_or_iterator: Any) -> Any:
  return legacy(get_structure(dataset_or_iterator), "shape")


@tf_export("data.get_output_classes")
def get_legacy_output_classes(dataset_or_iterator: Any) -> Any:
  return legacy(get_structure(dataset_or_iterator), "value_type")
