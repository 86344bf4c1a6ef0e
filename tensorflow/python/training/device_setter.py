"""Places variables on parameter servers, and everything else on a worker."""

import itertools
from collections.abc import Callable, Collection
from typing import Any

from tensorflow.python.framework.device import DeviceSpec
from tensorflow.python.training import server_lib
from tensorflow.python.util.tf_export import tf_export

# The ops that hold a model's state.
STANDARD_PS_OPS = (
  "Variable",
  "VariableV2",
  "VarHandleOp",
  "MutableHashTable",
  "MutableHashTableV2",
  "MutableHashTableOfTensors",
  "MutableHashTableOfTensorsV2",
  "MutableDenseHashTable",
  "MutableDenseHashTableV2",
)


class _RoundRobinStrategy:
  """Gives each op that it is called with the next task."""

  def __init__(self, num_tasks: int) -> None:
    self._tasks = itertools.cycle(range(num_tasks))

  def __call__(self, unused_op: Any) -> int:
    return next(self._tasks)


@tf_export("train.replica_device_setter")
def replica_device_setter(
  ps_tasks: int = 0,
  ps_device: str | None = "/job:ps",
  worker_device: str | None = "/job:worker",
  merge_devices: bool = True,
  cluster: Any = None,
  ps_ops: Collection[str] | None = None,
  ps_strategy: Callable[[Any], int] | None = None,
) -> Callable[[Any], str] | None:
  """Returns a function for `tf.device`, or None if there are no parameter servers.

  Args:
    ps_tasks: How many there are, unless `cluster` says.
    ps_device: Their job.
    worker_device: Where the other ops go.
    merge_devices: Whether to fill in the device of an op that has part of one already.
    cluster: A `ClusterSpec`, or what one is made from.
    ps_ops: The types of op that go to parameter servers; by default, variables and mutable tables.
    ps_strategy: Gives such an op's task; by default, each task takes its turn.
  """
  ps, worker = DeviceSpec.from_string(ps_device or ""), DeviceSpec.from_string(worker_device or "")
  if cluster is not None:
    cluster = server_lib.ClusterSpec(cluster)
    ps_tasks = cluster.num_tasks(ps.job) if ps.job in cluster.jobs else 0
  if ps_tasks == 0:
    return None
  types = STANDARD_PS_OPS if ps_ops is None else ps_ops
  choose_task = _RoundRobinStrategy(ps_tasks) if ps_strategy is None else ps_strategy
  if not callable(choose_task):
    raise TypeError(f"ps_strategy must be callable, not {ps_strategy!r}")

  def device_function(op: Any) -> str:
    if op.device and not merge_devices:
      return op.device
    own, default = DeviceSpec.from_string(op.device or ""), worker
    if ps_device and (getattr(op, "type", None) or op.op) in types:  # It may be a NodeDef.
      default = ps.replace(task=choose_task(op)) if ps.job and own.job in (None, ps.job) else ps
    return default.make_merged_spec(own).to_string()

  return device_function
