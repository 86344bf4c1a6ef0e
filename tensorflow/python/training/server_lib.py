"""The description of a cluster."""

from collections.abc import Mapping
from typing import Any

from tensorflow.core.protobuf import cluster_pb2
from tensorflow.python.util import compat
from tensorflow.python.util.tf_export import tf_export

ClusterDef = tf_export("train.ClusterDef")(cluster_pb2.ClusterDef)
JobDef = tf_export("train.JobDef")(cluster_pb2.JobDef)


@tf_export("train.ClusterSpec")
class ClusterSpec:
  """The address of each task of each job.

  It is made from a `ClusterDef`, another `ClusterSpec`, or a dict that gives each job's addresses
  as a list or by task index:

      tf.train.ClusterSpec({"ps": ["ps0:2222"], "worker": {1: "worker1:2222"}})
  """

  def __init__(self, cluster: Any) -> None:
    if isinstance(cluster, ClusterSpec):
      cluster = cluster._jobs
    elif isinstance(cluster, ClusterDef):
      cluster = {job.name: dict(job.tasks) for job in cluster.job}
    elif not isinstance(cluster, Mapping):
      raise TypeError(
        "`cluster` must be a dictionary mapping one or more job names to lists of network "
        f"addresses, or a `ClusterDef` protocol buffer, not {cluster!r}"
      )
    self._jobs: dict[str, dict[int, str]] = {}
    for job, tasks in cluster.items():
      if not isinstance(tasks, list | tuple | Mapping):
        raise TypeError(
          f"The tasks for job {job!r} must be a list or a dictionary from integers to strings."
        )
      items = sorted(tasks.items()) if isinstance(tasks, Mapping) else enumerate(tasks)
      self._jobs[compat.as_text(job)] = {index: compat.as_text(address) for index, address in items}

  def __bool__(self) -> bool:
    return bool(self._jobs)

  def __eq__(self, other: object) -> bool:
    return isinstance(other, ClusterSpec) and self._jobs == other._jobs

  def __repr__(self) -> str:
    return f"ClusterSpec({dict(sorted(self.as_dict().items()))})"

  @property
  def jobs(self) -> list[str]:
    """The jobs' names."""
    return list(self._jobs)

  def as_dict(self) -> dict[str, Any]:
    """Returns each job's addresses: as a list, or by index if it is empty or has gaps."""
    return {
      job: list(tasks.values()) if tasks and max(tasks) == len(tasks) - 1 else dict(tasks)
      for job, tasks in self._jobs.items()
    }

  def as_cluster_def(self) -> Any:
    """Returns the cluster as a `tf.train.ClusterDef`."""
    return ClusterDef(job=[JobDef(name=job, tasks=self._jobs[job]) for job in sorted(self._jobs)])

  def num_tasks(self, job_name: str) -> int:
    """Returns how many tasks a job has."""
    return len(self._tasks(job_name))

  def task_indices(self, job_name: str) -> list[int]:
    """Returns the indices of a job's tasks, in order."""
    return list(self._tasks(job_name))

  def task_address(self, job_name: str, task_index: int) -> str:
    """Returns one task's address."""
    tasks = self._tasks(job_name)
    if task_index not in tasks:
      raise ValueError(f"No task with index {task_index!r} in job {job_name!r}")
    return tasks[task_index]

  def job_tasks(self, job_name: str) -> list[str | None]:
    """Returns a job's addresses by index, with None in the gaps."""
    tasks = self._tasks(job_name)
    return [tasks.get(index) for index in range(max(tasks, default=-1) + 1)]

  def _tasks(self, job_name: str) -> dict[int, str]:
    if job_name not in self._jobs:
      raise ValueError(f"No such job in cluster: {job_name!r}")
    return self._jobs[job_name]
