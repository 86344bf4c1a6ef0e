"""Saves or restores 1 GB of variables once, and prints the seconds and the peak memory as JSON.

Each phase needs a process of its own, since a process has only one peak.
"""

import json
import resource
import sys
import time

import tensorflow as tf

PHASES = "save", "restore", "restore_over_values"
_COUNT, _SHAPE = 64, [4096, 1024]


def _peak_bytes() -> int:
  return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def main(phase: str, path: str) -> None:
  variables = [tf.Variable(tf.random_uniform(_SHAPE)) for _ in range(_COUNT)]
  saver = tf.train.Saver()
  with tf.Session() as session:
    before = _peak_bytes()
    if phase != "restore":
      session.run([variable.initializer for variable in variables])
    start = time.perf_counter()
    (saver.save if phase == "save" else saver.restore)(session, path)
    seconds = time.perf_counter() - start
  size = _COUNT * _SHAPE[0] * _SHAPE[1] * 4
  print(json.dumps({"seconds": seconds, "memory": (_peak_bytes() - before) / size}))


if __name__ == "__main__":
  main(*sys.argv[1:])
