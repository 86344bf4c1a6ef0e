"""Trains on a cluster on this machine, while killing and restarting its tasks at random.

    python -m tensorflow.tools.soak.cluster --seconds 600 [--sync]

After each kill, every worker must take several more steps within --patience, or that is a hang.
Each kill prints a line with every task's resident memory. The spared tasks show whether it grows.
It exits with 1 after a hang or a crash, whose traces are in the folder's logs.
"""

import argparse
import contextlib
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tensorflow.python.distribute import local_cluster

_STEPS_THAT_SHOW_LIFE = 3  # The first may have been under way before the kill.


class Task:
  """A process that can be started again."""

  def __init__(self, cluster: dict[str, list[str]], job: str, index: int, folder: Path, sync: bool):
    self.name, self.is_worker = f"{job}{index}", job == "worker"
    self._folder = folder
    self._command = [
      sys.executable,
      "-m",
      "tensorflow.tools.soak.cluster_task",
      str(folder),
      str(sync),
    ]
    self._settings = json.dumps({"cluster": cluster, "task": {"type": job, "index": index}})
    self.start()

  def start(self) -> None:
    with open(self._folder / f"{self.name}.log", "a") as log:
      environment = os.environ | {"TF_CONFIG": self._settings}
      self.process = subprocess.Popen(self._command, env=environment, stdout=log, stderr=log)

  def kill(self) -> None:
    self.process.kill()
    self.process.wait()

  def step(self) -> int:
    """Returns the global step that this worker saw last."""
    path = self._folder / f"{self.name}.step"
    return int(path.read_bytes() or 0) if path.exists() else 0

  def megabytes(self) -> float:
    pages = Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]
    return int(pages) * os.sysconf("SC_PAGE_SIZE") / 1e6


def _await_progress(tasks: list[Task], patience: float) -> None:
  deadline = time.monotonic() + patience
  seen = {task: {task.step()} for task in tasks if task.is_worker}
  while late := [task.name for task, steps in seen.items() if len(steps) <= _STEPS_THAT_SHOW_LIFE]:
    if dead := [task.name for task in tasks if task.process.poll() is not None]:
      sys.exit(f"CRASH of {', '.join(dead)}")
    if time.monotonic() > deadline:
      for task in tasks:
        task.process.send_signal(signal.SIGUSR1)  # It logs its threads' stacks.
      time.sleep(1)
      sys.exit(f"HANG of {', '.join(late)}")
    time.sleep(0.1)
    for task, steps in seen.items():
      steps.add(task.step())


def _soak(tasks: list[Task], options: argparse.Namespace) -> None:
  dice, start = random.Random(options.seed), time.monotonic()
  victims = [task for task in tasks if task.name not in options.spare]
  _await_progress(tasks, options.patience)
  print("seconds   killed recovery     step", *(f"{task.name:>8}" for task in tasks), "(MB)")
  kills, longest = 0, 0.0
  while time.monotonic() - start < options.seconds:
    time.sleep(dice.uniform(0, 2 * options.pause))
    victim = dice.choice(victims)
    victim.kill()
    time.sleep(dice.uniform(0, 1))
    victim.start()
    restarted = time.monotonic()
    try:
      _await_progress(tasks, options.patience)
    except SystemExit as failure:
      sys.exit(f"{failure} after {victim.name} was killed")
    now = time.monotonic()
    kills, longest = kills + 1, max(longest, now - restarted)
    event = f"{now - start:7.0f} {victim.name:>8} {now - restarted:7.1f}s {tasks[-1].step():8}"
    print(event, *(f"{task.megabytes():8.1f}" for task in tasks), flush=True)
  print(f"{kills} kills and no hang. The longest recovery took {longest:.1f} s.")


def main() -> None:
  parser = argparse.ArgumentParser(description="Trains through repeated kills.")
  parser.add_argument("--ps", type=int, default=2)
  parser.add_argument("--workers", type=int, default=8)
  parser.add_argument("--sync", action="store_true", help="use SyncReplicasOptimizer")
  parser.add_argument("--seconds", type=float, default=600)
  parser.add_argument("--pause", type=float, default=3, help="mean seconds before the next kill")
  parser.add_argument("--patience", type=float, default=120, help="seconds that mean a hang")
  parser.add_argument("--spare", nargs="*", default=["ps1", "worker1"], help="tasks never killed")
  parser.add_argument("--seed", type=int, default=0)
  parser.add_argument("--folder", type=Path, help="for logs and checkpoints; by default a new one")
  options = parser.parse_args()
  folder = options.folder or Path(tempfile.mkdtemp(prefix="soak"))
  folder.mkdir(parents=True, exist_ok=True)
  print(f"Logs are in {folder}", flush=True)

  sizes = {"ps": options.ps, "worker": options.workers}
  cluster = local_cluster.free_addresses(sizes)
  signal.signal(signal.SIGTERM, lambda *_: sys.exit("Terminated"))
  with contextlib.ExitStack() as cleanup:
    tasks = []
    for job, size in sizes.items():
      for index in range(size):
        tasks.append(Task(cluster, job, index, folder, options.sync))
        cleanup.callback(tasks[-1].kill)
    _soak(tasks, options)


if __name__ == "__main__":
  main()
