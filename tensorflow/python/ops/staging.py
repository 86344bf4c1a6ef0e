"""Staging areas, which pass tensors from one run to the next on the device that will use them."""

from collections.abc import Mapping, Sequence
from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Operation, Tensor, TensorLike
from tensorflow.python.ops import control_flow_ops, gen_data_flow_ops
from tensorflow.python.ops.tuple_spec import TupleSpec


class BaseStagingArea(TupleSpec):
  """Holds up to `capacity` tuples and `memory_limit` bytes, where zero is no limit."""

  def __init__(
    self,
    dtypes: Any,
    shapes: Any = None,
    names: Any = None,
    shared_name: str | None = None,
    capacity: int = 0,
    memory_limit: int = 0,
  ) -> None:
    super().__init__(dtypes, shapes, names)
    if not isinstance(shared_name, str | None):
      raise ValueError(f"shared_name must be a string, not {shared_name!r}")
    self._name = shared_name or ops.get_default_graph().unique_name(type(self).__name__)
    self._capacity = capacity
    self._memory_limit = memory_limit
    self._anchor = control_flow_ops.no_op(name="staging_root")  # Every op goes on its device.

  name = property(lambda self: self._name)
  capacity = property(lambda self: self._capacity)
  memory_limit = property(lambda self: self._memory_limit)

  def _apply(self, op: str, name: str | None, verb: str, *arguments: Any) -> Any:
    with ops.colocate_with(self._anchor):
      return getattr(gen_data_flow_ops, op)(
        *arguments,
        capacity=self._capacity,
        memory_limit=self._memory_limit,
        shared_name=self._name,
        name=name or f"{type(self).__name__}_{verb}",
      )

  def _components(self, values: Any, indices: Sequence[int]) -> list[Tensor]:
    tensors = self._convert(self._flatten(values, indices), indices)
    for index, tensor in zip(indices, tensors, strict=True):
      tensor.shape.assert_is_compatible_with(self._shapes[index])
    return tensors

  def _element(self, tensors: Sequence[Tensor], indices: Sequence[int]) -> Any:
    for index, tensor in zip(indices, tensors, strict=True):
      tensor.set_shape(self._shapes[index])
    return self._pack(tensors, indices)


class StagingArea(BaseStagingArea):
  """A light queue: first in, first out, with no batches and no closing."""

  def put(self, values: Any, name: str | None = None) -> Operation:
    """Adds a tuple, once there is room."""
    return self._apply("stage", name, "put", self._components(values, range(len(self._dtypes))))

  def get(self, name: str | None = None) -> Any:
    """Takes the oldest tuple, once there is one, as a list or dict."""
    tensors = self._apply("unstage", name, "get", self._dtypes)
    return self._element(tensors, range(len(tensors)))

  def peek(self, index: TensorLike, name: str | None = None) -> Any:
    """Returns the tuple at `index`, once there is one, and leaves it there."""
    tensors = self._apply("stage_peek", name, "peek", index, self._dtypes)
    return self._element(tensors, range(len(tensors)))

  def size(self, name: str | None = None) -> Tensor:
    """Returns the number of tuples."""
    return self._apply("stage_size", name, "size", self._dtypes)

  def clear(self, name: str | None = None) -> Operation:
    """Drops every tuple."""
    return self._apply("stage_clear", name, "clear", self._dtypes)


class MapStagingArea(BaseStagingArea):
  """Holds tuples under int64 keys. `indices`, positions or names, pick parts of a tuple."""

  def __init__(
    self,
    dtypes: Any,
    shapes: Any = None,
    names: Any = None,
    shared_name: str | None = None,
    ordered: bool = False,
    capacity: int = 0,
    memory_limit: int = 0,
  ) -> None:
    super().__init__(dtypes, shapes, names, shared_name, capacity, memory_limit)
    self._prefix = "ordered_map" if ordered else "map"

  def _positions(self, indices: Sequence[int | str] | None) -> list[int]:
    if indices is None:
      return list(range(len(self._dtypes)))
    known = {name: index for index, name in enumerate(self._names or ())}
    known |= {index: index for index in range(len(self._dtypes))}
    if not indices or any(index not in known for index in indices):
      raise ValueError(f"indices must be some of {list(known)}, but are {indices}")
    return [known[index] for index in indices]

  def put(
    self, key: TensorLike, vals: Any, indices: Sequence[int] | None = None, name: str | None = None
  ) -> Operation:
    """Stores parts of a key's tuple, which can be read once it has them all."""
    is_dict = isinstance(vals, Mapping)
    positions = sorted(self._positions(list(vals))) if is_dict else self._positions(indices)
    tensors = self._components(vals, positions)
    return self._apply(f"{self._prefix}_stage", name, "put", key, positions, tensors, self._dtypes)

  def _read(self, op: str, name: str | None, indices: Any, *key: TensorLike) -> tuple[Any, Any]:
    positions = self._positions(indices)
    dtypes = [self._dtypes[index] for index in positions]
    return self._apply(f"{self._prefix}_{op}", name, op, *key, positions, dtypes), positions

  def peek(self, key: TensorLike, indices: Any = None, name: str | None = None) -> Any:
    """Returns parts of a key's tuple, once it is complete, and leaves them there."""
    return self._element(*self._read("peek", name, indices, key))

  def get(
    self, key: TensorLike | None = None, indices: Any = None, name: str | None = None
  ) -> tuple[Any, Any]:
    """Takes parts of the tuple with `key`, or else the least key. Returns the key and the parts."""
    if key is not None:
      return key, self._element(*self._read("unstage", name, indices, key))
    (key, tensors), positions = self._read("unstage_no_key", name, indices)
    key.set_shape([])
    return key, self._element(tensors, positions)

  def size(self, name: str | None = None) -> Tensor:
    """Returns the number of complete tuples."""
    return self._apply(f"{self._prefix}_size", name, "size", self._dtypes)

  def incomplete_size(self, name: str | None = None) -> Tensor:
    """Returns the number of tuples that still lack parts."""
    return self._apply(f"{self._prefix}_incomplete_size", name, "incomplete_size", self._dtypes)

  def clear(self, name: str | None = None) -> Operation:
    """Drops every tuple, complete or not."""
    return self._apply(f"{self._prefix}_clear", name, "clear", self._dtypes)
