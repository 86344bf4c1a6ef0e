"""Distribution strategies with one replica, as they have on a machine with one device."""

import contextlib
import contextvars
import dataclasses
import enum
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from tensorflow.python.client import device_lib
from tensorflow.python.framework import device as device_names
from tensorflow.python.framework import ops
from tensorflow.python.ops import math_ops
from tensorflow.python.util.tf_export import tf_export


@tf_export("distribute.ReduceOp")
class ReduceOp(enum.Enum):
  SUM = "SUM"
  MEAN = "MEAN"


@tf_export("distribute.InputContext")
@dataclasses.dataclass(frozen=True)
class InputContext:
  """What an input function can know of its share of the work."""

  num_input_pipelines: int = 1
  input_pipeline_id: int = 0
  num_replicas_in_sync: int = 1

  def get_per_replica_batch_size(self, global_batch_size: int) -> int:
    size, rest = divmod(global_batch_size, self.num_replicas_in_sync)
    if rest:
      raise ValueError(
        f"The `global_batch_size` {global_batch_size} is not divisible by `num_replicas_in_sync` "
        f"{self.num_replicas_in_sync}"
      )
    return size


@tf_export("distribute.Strategy")
class Strategy:
  """Puts a model on `device`. Without one, it leaves placement alone."""

  num_replicas_in_sync = 1

  def __init__(self, device: str | None = None) -> None:
    self._device = device

  @contextlib.contextmanager
  def scope(self) -> Iterator["Strategy"]:
    """Returns a context in which ops go to the device, and this is `get_strategy()`."""
    with _setting(_strategy, self), ops.device(self._device or ""):
      yield self

  def experimental_run_v2(
    self, fn: Callable[..., Any], args: Sequence[Any] = (), kwargs: Any = None
  ) -> Any:
    """Calls `fn` as the replica."""
    with self.scope(), _setting(_replica, ReplicaContext(self)):
      return fn(*args, **kwargs or {})

  def experimental_distribute_dataset(self, dataset: Any) -> Any:
    """Returns `dataset`, since the replica takes each batch whole."""
    return dataset

  def experimental_distribute_datasets_from_function(self, dataset_fn: Callable[..., Any]) -> Any:
    """Returns the dataset that `dataset_fn` makes for the replica's `InputContext`."""
    return dataset_fn(InputContext())

  def experimental_local_results(self, value: Any) -> tuple[Any]:
    """Returns the value of each replica."""
    return (value,)

  def reduce(self, reduce_op: ReduceOp | str, value: Any, axis: int | None = None) -> Any:
    """Sums or averages `value` over the replicas, and over `axis` if that is given."""
    is_sum = (
      ReduceOp(reduce_op.upper() if isinstance(reduce_op, str) else reduce_op) is ReduceOp.SUM
    )
    reduction = math_ops.reduce_sum if is_sum else math_ops.reduce_mean
    return value if axis is None else reduction(value, axis)


@tf_export("distribute.OneDeviceStrategy")
class OneDeviceStrategy(Strategy):
  """Puts a model on `device`."""

  def __init__(self, device: str) -> None:
    super().__init__(device_names.as_string(device))


@tf_export("distribute.MirroredStrategy")
class MirroredStrategy(Strategy):
  """Puts a model on the one device in `devices`: by default the GPU, or else the CPU.

  `cross_device_ops` says how replicas exchange gradients, so it has nothing to do.
  """

  def __init__(self, devices: Sequence[str] | None = None, cross_device_ops: Any = None) -> None:
    if devices is None:
      devices = [d.name for d in device_lib.list_local_devices() if d.device_type == "GPU"]
    if len(devices) > 1:
      raise NotImplementedError(
        f"A MirroredStrategy over several devices is not supported: {list(devices)}. "
        "Choose one, or build a tower on each."
      )
    super().__init__(devices[0] if devices else "/device:CPU:0")


@tf_export("distribute.ReplicaContext")
class ReplicaContext:
  """What a model's code can know of its replica."""

  num_replicas_in_sync = 1
  replica_id_in_sync_group = 0

  def __init__(self, strategy: Strategy) -> None:
    self.strategy = strategy

  def all_reduce(self, reduce_op: ReduceOp | str, value: Any) -> Any:
    """Sums or averages `value` over the replicas."""
    return self.strategy.reduce(reduce_op, value)

  def merge_call(
    self, merge_fn: Callable[..., Any], args: Sequence[Any] = (), kwargs: Any = None
  ) -> Any:
    """Calls `merge_fn(strategy, ...)` once for all replicas."""
    with _setting(_replica, None):
      return merge_fn(self.strategy, *args, **kwargs or {})


_DEFAULT = Strategy()
_OWN_REPLICA: Any = object()  # That of the current strategy.
_strategy = contextvars.ContextVar("strategy", default=_DEFAULT)
_replica = contextvars.ContextVar("replica", default=_OWN_REPLICA)


@contextlib.contextmanager
def _setting(variable: contextvars.ContextVar[Any], value: Any) -> Iterator[None]:
  token = variable.set(value)
  try:
    yield
  finally:
    variable.reset(token)


@tf_export("distribute.get_strategy")
def get_strategy() -> Strategy:
  """Returns the strategy whose scope this is, or a default one."""
  return _strategy.get()


@tf_export("distribute.has_strategy")
def has_strategy() -> bool:
  """Returns whether this is within a strategy's scope."""
  return _strategy.get() is not _DEFAULT


@tf_export("distribute.get_replica_context")
def get_replica_context() -> ReplicaContext | None:
  """Returns the current replica, or None within its `merge_call`."""
  replica = _replica.get()
  return ReplicaContext(get_strategy()) if replica is _OWN_REPLICA else replica


@tf_export("distribute.in_cross_replica_context")
def in_cross_replica_context() -> bool:
  """Returns whether this is within a `merge_call`."""
  return get_replica_context() is None
