"""Elements that may be absent."""

from typing import Any

from tensorflow.python.data.util import structure
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import gen_dataset_ops
from tensorflow.python.util.tf_export import tf_export


@tf_export("data.experimental.Optional")
class Optional(structure.Container):
  """An element or nothing; which, is known only when the graph runs."""

  def __init__(self, variant_tensor: Tensor, value_structure: Any) -> None:
    self._variant_tensor = variant_tensor
    self._value_structure = value_structure

  @staticmethod
  def from_value(value: Any) -> "Optional":
    value = structure.normalize_element(value)
    variant = gen_dataset_ops.optional_from_value(structure.to_tensor_list(value))
    return Optional(variant, structure.type_spec_from_value(value))

  @staticmethod
  def none_from_structure(value_structure: Any) -> "Optional":
    return Optional(gen_dataset_ops.optional_none(), value_structure)

  @property
  def value_structure(self) -> Any:
    return self._value_structure

  @property
  def _type_spec(self) -> "OptionalSpec":
    return OptionalSpec(self._value_structure)

  def has_value(self, name: str | None = None) -> Tensor:
    return gen_dataset_ops.optional_has_value(self._variant_tensor, name=name)

  def get_value(self, name: str | None = None) -> Any:
    """Returns the element. Running it fails with InvalidArgumentError if there is none."""
    tensors = gen_dataset_ops.optional_get_value(
      self._variant_tensor, **structure.flat_attrs(self._value_structure), name=name
    )
    return structure.from_tensor_list(self._value_structure, tensors)


@tf_export("OptionalSpec", "data.experimental.OptionalStructure")
class OptionalSpec(structure.ContainerSpec):
  """Describes a component that is an `Optional`."""

  value_type = Optional

  def _from_variant(self, variant: Tensor) -> Optional:
    return Optional(variant, self._element_spec)
