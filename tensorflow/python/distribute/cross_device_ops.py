"""How replicas would exchange values. With one replica, each of these only moves a value."""

from collections.abc import Callable, Iterable
from typing import Any

from tensorflow.python.distribute import distribute_lib
from tensorflow.python.framework import ops
from tensorflow.python.ops import array_ops
from tensorflow.python.util.tf_export import tf_export


@tf_export("distribute.CrossDeviceOps")
class CrossDeviceOps:
  """Is given to `MirroredStrategy`. `destinations` is a device's name, or something placed."""

  def broadcast(self, tensor: Any, destinations: Any) -> Any:
    with ops.device(getattr(destinations, "device", destinations)):
      return array_ops.identity(tensor)

  def reduce(self, reduce_op: Any, per_replica_value: Any, destinations: Any) -> Any:
    return self.broadcast(
      distribute_lib.Strategy().reduce(reduce_op, per_replica_value), destinations
    )

  def batch_reduce(self, reduce_op: Any, value_destination_pairs: Iterable[Any]) -> list[Any]:
    return [self.reduce(reduce_op, *pair) for pair in value_destination_pairs]


@tf_export("distribute.ReductionToOneDevice")
class ReductionToOneDevice(CrossDeviceOps):
  """Joins the replicas' values on `reduce_to_device`, by giving their list to `accumulation_fn`."""

  def __init__(
    self, reduce_to_device: str | None = None, accumulation_fn: Callable[..., Any] | None = None
  ) -> None:
    self.reduce_to_device = reduce_to_device
    self.accumulation_fn = accumulation_fn

  def reduce(self, reduce_op: Any, per_replica_value: Any, destinations: Any) -> Any:
    value = self.broadcast(per_replica_value, self.reduce_to_device or destinations)
    with ops.device(value.device):
      value = self.accumulation_fn([value]) if self.accumulation_fn else value
    return super().reduce(reduce_op, value, destinations)


class _AllReduce(CrossDeviceOps):
  def __init__(self, num_packs: int = 1) -> None:
    if num_packs < 0:
      raise ValueError(f"num_packs must not be negative, but is {num_packs}")


@tf_export("distribute.NcclAllReduce")
class NcclAllReduce(_AllReduce):
  """Would exchange values with NCCL, in `num_packs` parts."""


@tf_export("distribute.HierarchicalCopyAllReduce")
class HierarchicalCopyAllReduce(_AllReduce):
  """Would exchange values by copies between GPUs, in `num_packs` parts."""
