"""Repeats some work, and fails if the process's memory, threads or open files keep growing.

    python -m tensorflow.tools.soak.memory steps --count 100000
    python -m tensorflow.tools.soak.memory sessions --count 2000

The first half of the work fills the caches, which are bounded. The second is judged.
"""

import argparse
import ctypes
import gc
import os
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

import tensorflow as tf

# A stage of a pipeline may be between files, or a thread about to end.
_SPARE_THREADS_AND_FILES = 16


class Usage(NamedTuple):
  megabytes: float  # Resident, once malloc has given back the pages that it does not use.
  threads: int
  files: int


def usage() -> Usage:
  gc.collect()
  ctypes.CDLL(None).malloc_trim(0)
  pages = int(Path("/proc/self/statm").read_text().split()[1])
  counts = (len(os.listdir(f"/proc/self/{kind}")) for kind in ("task", "fd"))
  return Usage(pages * os.sysconf("SC_PAGE_SIZE") / 1e6, *counts)


def steps(dice: random.Random, folder: Path) -> Iterator[None]:
  """Trains a convolution and a recurrent net on shapes that seldom repeat. Some steps fail."""
  with tf.Graph().as_default():
    images = tf.placeholder(tf.float32, [None, None, None, 3])
    words, labels = tf.placeholder(tf.string, [None, None]), tf.placeholder(tf.int32, [None])
    seen = tf.reduce_mean(tf.layers.conv2d(images, 8, 3, activation=tf.nn.relu), [1, 2])
    ids = tf.strings.to_hash_bucket_fast(words, 50)
    embedded = tf.nn.embedding_lookup(tf.get_variable("table", [50, 8]), ids)
    _, read = tf.nn.dynamic_rnn(tf.nn.rnn_cell.GRUCell(8), embedded, dtype=tf.float32)
    features = tf.nn.dropout(tf.concat([seen, read], 1), rate=0.1)
    loss = tf.losses.sparse_softmax_cross_entropy(labels, tf.layers.dense(features, 4))
    ramps = tf.data.Dataset.range(1, 3000).repeat().map(tf.range, 2).prefetch(2)
    fetches = [tf.train.AdamOptimizer().minimize(loss), ramps.make_one_shot_iterator().get_next()]
    with tf.Session() as sess:
      sess.run(tf.global_variables_initializer())
      while True:
        batch, fails = dice.randint(1, 16), dice.random() < 0.01
        feeds = {
          images: np.ones([batch, dice.randint(3, 32), dice.randint(3, 32), 3], np.float32),
          words: np.full([batch, dice.randint(1, 6)], dice.randbytes(40), object),
          labels: np.full([batch], 9 if fails else 1, np.int32),
        }
        try:
          sess.run(fetches, feeds)
        except tf.errors.InvalidArgumentError:
          if not fails:
            raise
        yield


def sessions(dice: random.Random, folder: Path) -> Iterator[None]:
  """Builds a graph, and uses it in a session with threads, files and a checkpoint."""
  (folder / "lines").write_text("1\n2\n3\n")
  while True:
    width = dice.randint(100, 400)
    with tf.Graph().as_default(), tf.Session() as sess:
      lines = tf.data.TextLineDataset(str(folder / "lines")).repeat().map(tf.strings.to_number, 2)
      x = lines.batch(width).prefetch(1).make_one_shot_iterator().get_next()
      x = tf.train.batch([tf.py_func(np.sqrt, [x], tf.float32)], 2, shapes=[[width]])
      step = tf.train.MomentumOptimizer(0.1, 0.9).minimize(tf.layers.dense(x, width))
      sess.run(tf.global_variables_initializer())
      coordinator = tf.train.Coordinator()
      threads = tf.train.start_queue_runners(sess, coordinator)
      sess.run(step)
      saver = tf.train.Saver()
      saver.restore(sess, saver.save(sess, folder / "model", write_meta_graph=False))
      coordinator.request_stop()
      coordinator.join(threads)
    yield


WORK = {"steps": steps, "sessions": sessions}


def soak(work: str, count: int, seed: int = 0) -> Iterator[Usage]:
  """Yields the usage after each tenth of the work."""
  with tempfile.TemporaryDirectory() as folder:
    turns = WORK[work](random.Random(seed), Path(folder))
    for _ in range(10):
      for _ in range(count // 10):
        next(turns)
      yield usage()


def has_grown(tenths: list[Usage], megabytes: float) -> bool:
  """Returns whether the end is above the highest of the first half, by more than is allowed."""
  allowed = (megabytes, _SPARE_THREADS_AND_FILES, _SPARE_THREADS_AND_FILES)
  return bool(np.any(np.min(tenths[-2:], 0) - np.max(tenths[:5], 0) > allowed))


def main() -> None:
  parser = argparse.ArgumentParser(description="Looks for growth in memory, threads and files.")
  parser.add_argument("work", choices=WORK)
  parser.add_argument("--count", type=int, required=True)
  parser.add_argument("--allow", type=float, default=2, help="megabytes of growth")
  parser.add_argument("--seed", type=int, default=0)
  options = parser.parse_args()
  print(f"{options.work:>8}       MB  threads    files")
  tenths = []
  for now in soak(options.work, options.count, options.seed):
    tenths.append(now)
    done = options.count // 10 * len(tenths)
    print(f"{done:8} {now.megabytes:8.1f} {now.threads:8} {now.files:8}", flush=True)
  if has_grown(tenths, options.allow):
    sys.exit("The process GREW in the second half")
  print("The process did not grow in the second half")


if __name__ == "__main__":
  main()
