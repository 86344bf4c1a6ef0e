"""Runs clang-tidy on Bazel's unity units, and remembers by content which ones were clean."""

from __future__ import annotations

import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import environment
from configure import LOCAL, ROOT

_CONFIG = ROOT / ".clang-tidy"
_TARGET = "x86_64-conda-linux-gnu"
_INCLUDE_FLAGS = ("-iquote", "-isystem")


def _bazel(*arguments: str) -> str:
  quiet = ["--noshow_progress", "--ui_event_filters=-info"]
  result = subprocess.run([f"{ROOT}/tools/bazel", *arguments, *quiet], stdout=subprocess.PIPE)
  if result.returncode:
    sys.exit(result.returncode)
  return result.stdout.decode()


@functools.cache
def _scan(file: Path) -> tuple[str, list[str]]:
  """Returns a file's digest, and the project's files that it includes."""
  text = file.read_text(errors="replace")
  includes = re.findall(r'^\s*#\s*include "(tensorflow/.+?)"', text, re.MULTILINE)
  return hashlib.sha256(text.encode()).hexdigest(), includes


class Unit:
  """One run of the compiler.

  Attributes:
    source: The file that is compiled.
    flags: What Clang needs in order to parse it.
    digests: The digest of `source` and of each of the project's files that it includes.
  """

  def __init__(self, arguments: list[str], execroot: Path) -> None:
    self.source = arguments[arguments.index("-c") + 1]
    self.flags = [flag for flag in arguments if flag.startswith(("-D", "-I", "-std="))]
    folders = []
    for flag, value in zip(arguments, arguments[1:]):
      if flag in _INCLUDE_FLAGS:
        self.flags += [flag, value]
        folders.append(execroot / value)

    self.digests: dict[str, str] = {}
    pending = [self.source]
    while pending:
      name = pending.pop()
      file = next((folder / name for folder in folders if (folder / name).exists()), None)
      if file and name not in self.digests:
        self.digests[name], includes = _scan(file)
        pending += includes


def _is_clean(program: Path, execroot: Path, unit: Unit) -> bool:
  toolchain = (LOCAL / "toolchain").resolve()
  flags = [
    *unit.flags,
    f"--target={_TARGET}",
    f"--gcc-toolchain={toolchain}",
    f"--sysroot={toolchain}/{_TARGET}/sysroot",
    "-DHWY_COMPILE_ONLY_STATIC",  # One instruction set shows the same findings as all.
    "-w",
  ]
  key = json.dumps([str(program), _CONFIG.read_text(), flags, unit.digests])
  passed = environment.cache_folder() / "tidy" / hashlib.sha256(key.encode()).hexdigest()
  if passed.exists():
    return True
  command = [str(program), "--quiet", f"--config-file={_CONFIG}", unit.source, "--", *flags]
  result = subprocess.run(command, cwd=execroot, capture_output=True, text=True)
  if result.returncode:
    print(result.stdout + result.stderr, end="", flush=True)
    return False
  passed.parent.mkdir(exist_ok=True)
  passed.touch()
  return True


def check(program: Path, files: list[str]) -> bool:
  """Checks the units that hold the sources in `files`; for headers alone, all that include them."""
  _bazel("build", "//...", "--show_result=0")  # Units include generated files.
  execroot = Path(_bazel("info", "execution_root").strip())
  query = ["aquery", "mnemonic(CppCompile, //...)", "--output=jsonproto", "--noinclude_artifacts"]
  units = [Unit(action["arguments"], execroot) for action in json.loads(_bazel(*query))["actions"]]
  wanted = {name for name in files if not name.endswith(".h")} or set(files)
  chosen = [unit for unit in units if not wanted.isdisjoint(unit.digests)]
  with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
    return all(list(pool.map(functools.partial(_is_clean, program, execroot), chosen)))
