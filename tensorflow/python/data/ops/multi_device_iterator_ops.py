"""An iterator that deals a dataset's elements out to several devices."""

from collections.abc import Sequence
from typing import Any

from tensorflow.python.data.ops import iterator_ops, optional_ops
from tensorflow.python.data.ops.dataset_ops import Dataset
from tensorflow.python.data.util import structure
from tensorflow.python.framework import ops
from tensorflow.python.ops import array_ops, gen_dataset_ops


class MultiDeviceIterator(structure.HasElements):
  """Prefetches on `source_device`; an element moves to its device in the step that uses it."""

  def __init__(
    self,
    dataset: Dataset,
    devices: Sequence[str],
    max_buffer_size: int = 1,
    prefetch_buffer_size: int = 1,
    source_device: str = "/cpu:0",
  ) -> None:
    self._devices = list(devices)
    self._element_spec = dataset.element_spec
    with ops.device(source_device):
      size = max(max_buffer_size, prefetch_buffer_size) * len(self._devices)
      self._iterator = iterator_ops.make_initializable_iterator(dataset.prefetch(size))

  @property
  def initializer(self) -> ops.Operation:
    return self._iterator.initializer

  def get_next(self, device: str | None = None) -> Any:
    """Returns the next element on `device`, or else a list of the next for each device."""
    resource, elements = self._iterator._iterator_resource, []
    earlier: list[ops.Tensor] = []
    for target in self._devices if device is None else [device]:
      with ops.control_dependencies(earlier):
        earlier = gen_dataset_ops.iterator_get_next(resource, **self._flat_structure)
      with ops.device(target):
        moved = [array_ops.identity(tensor) for tensor in earlier]
        elements.append(structure.from_tensor_list(self.element_spec, moved))
    return elements if device is None else elements[0]

  def get_next_as_optional(self) -> list[optional_ops.Optional]:
    optionals: list[optional_ops.Optional] = []
    for _ in self._devices:
      with ops.control_dependencies([x._variant_tensor for x in optionals[-1:]]):
        optionals.append(iterator_ops.get_next_as_optional(self._iterator))
    return optionals
