"""Uses one Session from many threads in many ways, and checks every result.

    python -m tensorflow.tools.soak.threads --rounds 50

A round has a new graph and a session with options of its own. Its threads pick workloads at random,
and then go on doing so while the session is closed under them. The seed fixes what each thread
asks for, but not how their runs interleave.
"""

import argparse
import contextlib
import faulthandler
import random
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import tensorflow as tf
from tensorflow.tools.soak import workloads

_SECONDS_THAT_MEAN_A_HANG = 600


def _config(dice: random.Random) -> tf.ConfigProto:
  config = tf.ConfigProto(
    device_count={"CPU": 2, "GPU": 0}, intra_op_parallelism_threads=dice.choice([1, 2, 4, 4])
  )
  if dice.random() < 0.25:
    config.graph_options.optimizer_options.opt_level = tf.OptimizerOptions.L0
  return config


def _second_cpu_on_ps(op: tf.Operation) -> str:
  return "/job:ps/cpu:0" if op.device.endswith("CPU:1") else op.device


@contextlib.contextmanager
def _cluster(seed: int) -> Iterator[str]:
  """Yields the target of a worker that has a ps beside it, both in this process."""
  config = _config(random.Random(seed))
  (worker,), (ps,) = tf.test.create_local_cluster(1, 1, worker_config=config, ps_config=config)
  try:
    yield worker.target
  finally:
    worker.stop()
    ps.stop()


def run_round(seed: int, threads: int, actions: int, folder: Path, target: str) -> None:
  """Raises an exception if anything goes wrong. Each thread takes `actions` before the closing."""
  graph = tf.Graph()
  with graph.as_default(), tf.device(_second_cpu_on_ps if target else None):
    loads = [kind(folder) for kind in workloads.ALL]
    config = _config(random.Random(seed))
    config.rpc_options.use_rpc_for_inprocess_master = seed % 2 == 1
    sess = tf.Session(target, config=config)
    sess.run([tf.global_variables_initializer(), tf.tables_initializer()])
  closing = threading.Event()

  def work(index: int) -> None:
    dice = random.Random(f"{seed} {index}")
    for _ in range(actions):
      dice.choice(loads).act(sess, dice)

  def work_until_closed(index: int) -> None:
    dice = random.Random(f"{seed} {index} closing")
    with contextlib.suppress(tf.errors.CancelledError, tf.errors.FailedPreconditionError):
      try:
        while True:
          dice.choice(loads).act(sess, dice)
          if dice.random() < 1 / threads:
            closing.set()
            sess.close()
      except RuntimeError:
        if not closing.is_set():
          raise

  with ThreadPoolExecutor(threads) as pool, contextlib.closing(sess):
    list(pool.map(work, range(threads)))
    for load in loads:
      load.check(sess)
    list(pool.map(work_until_closed, range(threads)))
  assert closing.is_set(), "Every thread failed before the session was closed"


def main() -> None:
  parser = argparse.ArgumentParser(description="Uses one Session from many threads.")
  parser.add_argument("--rounds", type=int, default=50)
  parser.add_argument("--threads", type=int, default=12)
  parser.add_argument("--actions", type=int, default=100, help="by each thread in each round")
  parser.add_argument("--seed", type=int, default=0, help="of the first round")
  parser.add_argument("--cluster", action="store_true", help="use two tasks, over gRPC")
  options = parser.parse_args()
  for seed in range(options.seed, options.seed + options.rounds):
    print(f"Round {seed}", flush=True)
    faulthandler.dump_traceback_later(_SECONDS_THAT_MEAN_A_HANG, exit=True)
    servers = _cluster(seed) if options.cluster else contextlib.nullcontext("")
    with tempfile.TemporaryDirectory() as folder, servers as target:
      run_round(seed, options.threads, options.actions, Path(folder), target)
  faulthandler.cancel_dump_traceback_later()
  print(f"{options.rounds * options.threads * options.actions} actions, and every result was right")


if __name__ == "__main__":
  main()
