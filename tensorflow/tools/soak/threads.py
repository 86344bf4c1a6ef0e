"""Uses one Session from many threads in many ways, and checks every result.

    tools/sanitize thread python -m tensorflow.tools.soak.threads --rounds 50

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


def run_round(seed: int, threads: int, actions: int, folder: Path) -> None:
  """Raises an exception if anything goes wrong. Each thread takes `actions` before the closing."""
  graph = tf.Graph()
  with graph.as_default():
    loads = [kind(folder) for kind in workloads.ALL]
    sess = tf.Session(config=_config(random.Random(seed)))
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
  options = parser.parse_args()
  for seed in range(options.seed, options.seed + options.rounds):
    print(f"Round {seed}", flush=True)
    faulthandler.dump_traceback_later(_SECONDS_THAT_MEAN_A_HANG, exit=True)
    with tempfile.TemporaryDirectory() as folder:
      run_round(seed, options.threads, options.actions, Path(folder))
  faulthandler.cancel_dump_traceback_later()
  print(f"{options.rounds * options.threads * options.actions} actions, and every result was right")


if __name__ == "__main__":
  main()
