"""Kills a process that keeps saving, and checks each time that its last checkpoint is whole.

    python -m tensorflow.tools.soak.saves --kills 1000

The process saves under new names or over the old one, in one file or in shards, and keeps only one
checkpoint. Each new process goes on from what the last one left, debris included.
"""

import argparse
import collections
import itertools
import os
import random
import signal
import tempfile
import time
import traceback
from pathlib import Path
from typing import NoReturn

import numpy as np

import tensorflow as tf


class Model:
  """Variables that all hold the number of the step."""

  def __init__(self, folder: Path, is_sharded: bool, overwrites: bool) -> None:
    self.folder, self._overwrites = folder, overwrites
    self._graph = tf.Graph()
    with self._graph.as_default():
      self._step = tf.placeholder(tf.int32, [])
      updates = []
      for i, size in enumerate([1, 70_000, 300, 200_000]):
        with tf.device(f"/cpu:{i % 2}"):
          updates.append(tf.Variable(tf.fill([size], self._step)).initializer)
      self._update = tf.group(updates)
      self._saver = tf.train.Saver(sharded=is_sharded, max_to_keep=1)

  def keep_saving(self, step: int, reports: int) -> NoReturn:
    """Writes a byte to the descriptor `reports` after each save."""
    sess = tf.Session(graph=self._graph, config=tf.ConfigProto(device_count={"CPU": 2}))
    if latest := tf.train.latest_checkpoint(self.folder):
      self._saver.recover_last_checkpoints([latest])
    while True:
      step += 1
      sess.run(self._update, {self._step: step})
      self._saver.save(sess, self.folder / "model", None if self._overwrites else step)
      os.write(reports, b".")

  def saved_step(self) -> int:
    """Returns the step in the latest checkpoint, once all of that has been read."""
    latest = tf.train.latest_checkpoint(self.folder)
    assert latest is not None, f"There is no checkpoint in {self.folder}"
    reader = tf.train.load_checkpoint(latest)
    values = [reader.get_tensor(name) for name in reader.get_variable_to_shape_map()]
    steps = np.unique(np.concatenate(values))
    assert len(values) == 4 and len(steps) == 1, f"{latest} mixes the steps {steps}"
    assert tf.MetaGraphDef.FromString(Path(f"{latest}.meta").read_bytes()).HasField("saver_def")
    return int(steps[0])


def _save_until_killed(model: Model, step: int, dice: random.Random) -> int:
  """Returns how many saves were reported. The kill comes at any point of about the third."""
  reading, writing = os.pipe()
  if (child := os.fork()) == 0:
    try:
      model.keep_saving(step, writing)
    except BaseException:
      traceback.print_exc()
    os._exit(1)
  os.close(writing)
  with open(reading, "rb", buffering=0) as reports:
    try:
      seen, start = reports.read(1), time.monotonic()
      seen += reports.read(1)
      time.sleep(dice.random() * 1.5 * (time.monotonic() - start))
    finally:
      os.kill(child, signal.SIGKILL)
      _, status = os.waitpid(child, 0)
    assert os.WIFSIGNALED(status) and os.WTERMSIG(status) == signal.SIGKILL, "A save failed"
    return len(seen + reports.read())


def soak(folder: Path, kills: int, seed: int = 0) -> collections.Counter[str]:
  """Counts the kills by what became of the save that they cut short. Raises if one did harm."""
  dice = random.Random(seed)
  outcomes = collections.Counter[str]()
  kinds = list(itertools.product([False, True], repeat=2))
  for i, (is_sharded, overwrites) in enumerate(kinds):
    model, step = Model(folder / str(i), is_sharded, overwrites), 0
    for _ in range(kills // len(kinds)):
      reported = step + _save_until_killed(model, step, dice)
      step = model.saved_step()
      assert step in (reported, reported + 1), f"Step {reported} was saved, but {step} is found"
      outcomes["had taken effect" if step > reported else "had not taken effect"] += 1
  return outcomes


def main() -> None:
  parser = argparse.ArgumentParser(description="Kills a process while it saves.")
  parser.add_argument("--kills", type=int, default=1000)
  parser.add_argument("--seed", type=int, default=0)
  options = parser.parse_args()
  with tempfile.TemporaryDirectory() as folder:
    outcomes = soak(Path(folder), options.kills, options.seed)
  print(f"{outcomes.total()} kills lost no checkpoint.")
  for outcome, count in sorted(outcomes.items()):
    print(f"In {count}, the save in progress {outcome}.")


if __name__ == "__main__":
  main()
