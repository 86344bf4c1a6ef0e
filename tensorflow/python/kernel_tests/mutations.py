"""Feeds damaged files to a decoder."""

import random
from typing import Any

from tensorflow.python.framework import errors


def count_refusals(sess: Any, fetches: Any, placeholder: Any, data: bytes, runs: int = 400) -> int:
  """Runs `fetches` on seeded truncations and corruptions of `data`; returns how many were refused.

  Anything but a result, or an error that blames the data, is raised.
  """
  rng = random.Random(0)
  refusals = 0
  for run in range(runs):
    damaged = bytearray(data)
    if run % 4 == 0:
      del damaged[rng.randrange(len(data)) :]
    else:
      for _ in range(run % 4):
        damaged[rng.randrange(len(data))] ^= rng.choice([1 << rng.randrange(8), 0xFF])
    try:
      sess.run(fetches, {placeholder: bytes(damaged)})
    except (errors.InvalidArgumentError, errors.DataLossError):
      refusals += 1
  return refusals
