"""Times each case of a suite, here and optionally in another Python that has TensorFlow."""

from __future__ import annotations

import argparse
import json
import os
import runpy
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tensorflow as tf


def _median_seconds(build: Callable[[], tuple[Any, Any]], seconds: float) -> float:
  with tf.Graph().as_default(), tf.Session() as session:
    fetches, feed = build()
    session.run(tf.global_variables_initializer())
    durations: list[float] = []
    end = time.perf_counter() + seconds
    while len(durations) < 8 or time.perf_counter() < end:
      start = time.perf_counter()
      session.run(fetches, feed)
      durations.append(time.perf_counter() - start)
  return statistics.median(durations[len(durations) // 4 :])  # The first quarter warms up.


def _measure_in(python: str, flags: argparse.Namespace) -> dict[str, float]:
  command = [python, __file__, flags.suite, f"--only={flags.only}", f"--seconds={flags.seconds}"]
  environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
  done = subprocess.run([*command, "--json"], env=environment, capture_output=True, text=True)
  if done.returncode:
    raise SystemExit(f"{python} failed:\n{done.stderr}")
  return json.loads(done.stdout)


def main() -> None:
  parser = argparse.ArgumentParser("tools/bench", description=__doc__)
  parser.add_argument("suite", choices=["steps", "ops"])
  parser.add_argument("--reference", metavar="PYTHON", help="an interpreter to compare with")
  parser.add_argument("--only", default="", metavar="TEXT", help="the cases whose names have this")
  parser.add_argument("--seconds", type=float, default=0.3, help="per case (default: %(default)s)")
  parser.add_argument("--json", action="store_true", help="print only our seconds, by case")
  flags = parser.parse_args()
  # By path, since the reference's `tensorflow` is not this package.
  cases = runpy.run_path(str(Path(__file__).with_name(f"{flags.suite}.py")))["CASES"]
  names = [name for name in cases if flags.only in name]
  if not names:
    parser.error(f"no case of {flags.suite} has {flags.only!r} in its name")
  ours = {name: _median_seconds(cases[name], flags.seconds) for name in names}
  if flags.json:
    print(json.dumps(ours))
    return
  theirs = _measure_in(flags.reference, flags) if flags.reference else {}
  print(f"{'case':32}{'us':>12}" + (f"{'reference':>12}{'speed-up':>10}" if theirs else ""))
  for name in sorted(names, key=lambda name: theirs[name] / ours[name]) if theirs else names:
    beside = f"{theirs[name] * 1e6:12.1f}{theirs[name] / ours[name]:10.2f}" if theirs else ""
    print(f"{name:32}{ours[name] * 1e6:12.1f}{beside}")


if __name__ == "__main__":
  main()
