"""Calls every registered op with hostile arguments. Any error is fine, but no crash and no hang."""

import argparse
import contextlib
import importlib
import mmap
import os
import random
import resource
import signal
import sys
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import tensorflow as tf
from tensorflow.python import kernel_tests, pywrap_tensorflow
from tensorflow.python.framework import op_signature
from tensorflow.python.kernel_tests.op_case import OpCase
from tensorflow.tools.fuzz import calls, edits, programs

_REFUSALS = (tf.errors.OpError, ValueError, TypeError, OverflowError, MemoryError)
_CPU_SECONDS_PER_CALL = 10


def _table() -> list[OpCase]:
  files = sorted(Path(kernel_tests.__file__).parent.glob("*_cases.py"))
  modules = [importlib.import_module(f"{kernel_tests.__name__}.{file.stem}") for file in files]
  return [row for module in modules for row in module.CASES if isinstance(row, OpCase)]


def _try(call: calls.Call | edits.Edit, timeout: int) -> bool:
  """Returns whether every step succeeded."""
  with contextlib.suppress(*_REFUSALS):
    steps, feeds = call.build()
    options = tf.RunOptions(timeout_in_ms=timeout)
    with tf.Session() as sess:
      for step in steps:
        sess.run(step, feeds, options)
    return True
  return False


class _Fuzzer:
  """Makes one op's calls in child processes, which share two notes with their parent."""

  def __init__(
    self, op: op_signature.OpSignature, table: Sequence[OpCase], built: Sequence[edits.Program]
  ) -> None:
    self._op = op
    self._rows = [row for row in table if row.op == op.name]
    self._programs = [program for program in built if op.name in program.op_types]
    self._current = mmap.mmap(-1, 2000)
    self._succeeded = mmap.mmap(-1, 1)

  @property
  def has_succeeded(self) -> bool:
    return self._succeeded[0] != 0

  def _note(self, text: str) -> None:
    self._current[:] = text.encode()[: len(self._current)].ljust(len(self._current))

  def _call(self, seed: int) -> calls.Call | edits.Edit:
    rng = random.Random(f"{self._op.name} {seed}")
    if self._programs and not self._rows and rng.random() < 0.7:
      return edits.edit(self._op, rng.choice(self._programs), rng)
    return calls.Generator(self._op, self._rows, rng).call()

  def _run_here(self, seeds: range, timeout: int) -> None:
    for seed in seeds:
      with tf.Graph().as_default():
        self._note(f"{seed} {self._op.name}")
        call = self._call(seed)
        self._note(f"{seed} {call}")
        signal.setitimer(signal.ITIMER_PROF, _CPU_SECONDS_PER_CALL)
        self._succeeded[0] |= _try(call, timeout)

  def run(self, seeds: range, timeout: int) -> list[str]:
    """Returns a line for each call that ended its process."""
    failures = []
    while seeds:
      if (child := os.fork()) == 0:
        try:
          self._run_here(seeds, timeout)
        except BaseException as error:
          self._current[-300:] = repr(error).encode()[:300].ljust(300)
          os._exit(1)
        os._exit(0)
      code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
      if code == 0:
        break
      seed, _, call = " ".join(self._current[:].decode(errors="replace").split()).partition(" ")
      how = "hang" if code == -signal.SIGPROF else signal.strsignal(-code) if code < 0 else "exit"
      failures.append(f"{how}: --seed={seed} {call}")
      seeds = range(int(seed) + 1, seeds.stop)
    return failures


def main() -> None:
  parser = argparse.ArgumentParser(description=__doc__)
  parser.add_argument("ops", nargs="*", help="by default, all")
  parser.add_argument("--calls", type=int, default=20, help="per op (default: %(default)s)")
  parser.add_argument("--seed", type=int, default=0, help="that of the first call")
  parser.add_argument(
    "--memory", type=int, default=3, help="GiB of address space, or 0 for no limit (default: 3)"
  )
  parser.add_argument(
    "--timeout", type=int, default=50, help="ms of a step; many ops rightly wait (default: 50)"
  )
  flags = parser.parse_args()
  warnings.simplefilter("ignore")
  if flags.memory:
    resource.setrlimit(resource.RLIMIT_AS, (flags.memory << 30,) * 2)
  registered = op_signature.parse_op_list(pywrap_tensorflow.TF_GetAllOpList())
  if unknown := set(flags.ops) - {op.name for op in registered}:
    parser.error(f"there is no op {', '.join(sorted(unknown))}")
  chosen = [op for op in registered if op.name in flags.ops or not flags.ops]
  table, built = _table(), [edits.Program(make) for make in programs.ALL]
  failed, refusers = False, []
  with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    for make in (make for makers in calls.MAKERS.values() for make in makers):
      make()  # Imports once what every child would.
    _try(edits.Edit(built[0], built[0].graph.get_operations()[0]), flags.timeout)
    for op in chosen:
      fuzzer = _Fuzzer(op, table, built)
      for failure in fuzzer.run(range(flags.seed, flags.seed + flags.calls), flags.timeout):
        print(failure, flush=True)
        failed = True
      if not fuzzer.has_succeeded:
        refusers.append(op.name)
  if refusers:
    print(f"{len(refusers)} refused every call:", *refusers)
  print(f"{len(chosen)} ops, {flags.calls} calls each")
  sys.exit(failed)


if __name__ == "__main__":
  main()
