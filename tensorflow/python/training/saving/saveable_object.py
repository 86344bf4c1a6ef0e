"""How anything with state tells a Saver what to write, and takes it back."""

from collections.abc import Sequence
from typing import Any


class SaveSpec:
  """One entry of a checkpoint.

  Args:
    tensor: Its value, or a function that adds a read of it; then `dtype` and `device` are needed.
    slice_spec: Where it lies in a larger tensor, as `SaveSliceInfo.spec` says; or "".
    name: Its key.
    dtype: Its type.
    device: Where it lives.
  """

  def __init__(
    self, tensor: Any, slice_spec: str, name: str, dtype: Any = None, device: str | None = None
  ) -> None:
    if callable(tensor) and (dtype is None or device is None):
      raise AssertionError("A SaveSpec whose tensor is a function needs a dtype and a device.")
    self._tensor = tensor
    self.slice_spec = slice_spec
    self.name = name
    self.dtype = tensor.dtype if dtype is None else dtype
    self.device = tensor.device if device is None else device

  @property
  def tensor(self) -> Any:
    return self._tensor() if callable(self._tensor) else self._tensor


class SaveableObject:
  """The entries `specs` that hold the state of `op`. A subclass defines `restore`."""

  def __init__(self, op: Any, specs: Sequence[SaveSpec], name: str) -> None:
    self.op = op
    self.specs = specs
    self.name = name

  @property
  def optional_restore(self) -> bool:
    """Whether an object-based restore counts as complete without it."""
    return False

  @property
  def device(self) -> str:
    return self.specs[0].device

  def restore(self, restored_tensors: Sequence[Any], restored_shapes: Sequence[Any] | None) -> Any:
    """Returns an operation that sets the state from a tensor for each spec.

    `restored_shapes`, unless None, are the shapes that those are to be given first.
    """
    raise ValueError(f"{type(self).__name__} does not define restore.")
