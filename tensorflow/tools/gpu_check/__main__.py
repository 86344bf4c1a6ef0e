"""Checks the first GPU: its kernels against the CPU's, a training job, and its speed."""

from __future__ import annotations

import argparse
import collections
import contextlib
import functools
import io
import os
import re
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import tensorflow as tf
from tensorflow.examples.mnist import train
from tensorflow.python.client import device_lib
from tensorflow.tools.benchmark import run, steps
from tensorflow.tools.gpu_check import large, layers, op_table

Checks = Sequence[tuple[str, Callable[[], None]]]

_PARTS = ("ops", "large", "layers", "training", "benchmark")
_TIMED_STEPS = (
  "one_addition",
  "perceptron",
  "convolutional_network",
  "lstm_language_model",
  "resnet_50",
)


def _train(quick: bool) -> None:
  options, least = (["--steps=20", "--batch_size=16"], 0.3) if quick else ([], 0.75)
  with contextlib.redirect_stdout(io.StringIO()) as output:
    train.main(options)
  accuracy = float(re.findall(r"test accuracy (\S+)", output.getvalue())[0])
  print(f"  test accuracy {accuracy:.3f}")
  if not accuracy >= least:
    raise AssertionError(f"the accuracy should reach {least}")


def _time(name: str) -> None:
  def on(device: str) -> float:
    def build() -> tuple[object, object]:
      with tf.device(device):
        return steps.CASES[name]()

    return run.step_seconds(build, seconds=1) * 1e3

  print(f"  {name:24}{on(''):10.3f} ms a step; on the CPU {on('/cpu:0'):10.3f} ms", flush=True)


def _checks_of(part: str, quick: bool) -> Iterator[tuple[str, Callable[[], None]]]:
  if part == "ops":
    yield from op_table.checks(every_type=not quick)
  elif part == "large":
    yield from large.checks()
  elif part == "layers":
    yield from layers.checks()
  elif part == "training":
    yield "mnist", lambda: _train(quick)
  else:
    for name in _TIMED_STEPS[:2] if quick else _TIMED_STEPS:
      yield name, functools.partial(_time, name)


def _outcome(verbose: bool, name: str, check: Callable[[], None]) -> str:
  try:
    check()
    outcome = "ok"
  except op_table.NoGpuKernel:
    outcome = "no GPU kernel"
  except (Exception, SystemExit) as error:
    print(f"FAILED {name}\n{''.join(traceback.format_exception_only(error))}", flush=True)
    return "failed"
  if verbose:
    print(f"  {name}: {outcome}\n", end="", flush=True)  # In one write, for the threads' sake.
  return outcome


def _run_part(part: str, checks: Checks, verbose: bool) -> int:
  """Returns how many checks failed."""
  start = time.perf_counter()
  # Most of the time goes to compiling kernels, which threads can do side by side.
  threads = 1 if part == "benchmark" else min(len(os.sched_getaffinity(0)), 12)
  with ThreadPoolExecutor(threads) as pool:
    counts = collections.Counter(pool.map(functools.partial(_outcome, verbose), *zip(*checks)))
  left = f", {counts['no GPU kernel']} have no GPU kernel" if counts["no GPU kernel"] else ""
  seconds = time.perf_counter() - start
  summary = f"{counts['ok']} passed, {counts['failed']} failed{left}"
  print(f"{part}: {summary} ({seconds:.0f} s)", flush=True)
  return counts["failed"]


def main(argv: Sequence[str] | None = None) -> None:
  parser = argparse.ArgumentParser("python -m tensorflow.tools.gpu_check", description=__doc__)
  parser.add_argument("--part", action="append", choices=_PARTS, help="may repeat (default: all)")
  parser.add_argument("--only", default="", metavar="TEXT", help="the checks whose names have this")
  parser.add_argument("--quick", action="store_true", help="two types an op, and shorter jobs")
  parser.add_argument("--verbose", action="store_true", help="name each check")
  flags = parser.parse_args(argv)
  parts = {
    part: [check for check in _checks_of(part, flags.quick) if flags.only in check[0]]
    for part in flags.part or _PARTS
  }
  if not any(parts.values()):
    parser.error(f"no check has {flags.only!r} in its name")
  try:
    with tf.Graph().as_default(), tf.device("/gpu:0"), tf.Session() as session:
      session.run(tf.square(tf.placeholder_with_default(1.0, [])))
  except tf.errors.OpError as error:
    sys.exit(f"error: {error.message}")
  gpu = next(device for device in device_lib.list_local_devices() if device.device_type == "GPU")
  print(gpu.physical_device_desc)
  with tf.Session(graph=tf.Graph()):  # Or the GPU's memory would be given back after each check.
    failed = sum(_run_part(part, checks, flags.verbose) for part, checks in parts.items() if checks)
  sys.exit(f"{failed} checks failed" if failed else 0)


if __name__ == "__main__":
  main()
