"""Runs the fenced blocks of a page. CONTRIBUTING.md lists the kinds."""

from __future__ import annotations

import contextlib
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import tomllib

import loopback
from configure import ROOT
from manual import Block
from tensorflow.stream_executor.simulator import harness

_OPTIONS = {
  "python": {"fails", "loopback", "simulator"},
  "sh": {"fails", "loopback", "simulator", "add"},
}

# Starts the tasks that its script's #SBATCH line asks for, each on a loopback address of its own.
_SRUN = r"""
nodes=$(grep -Po '^#SBATCH.*--nodes=\K\d+' "$SLURM_SUBMIT_DIR/block.sh")
while [[ $1 == -* ]]; do shift; done
export SLURM_NTASKS=$nodes SLURM_NODELIST="127.0.0.[1-$nodes]" SLURM_TASKS_PER_NODE="1(x$nodes)"
for ((i = 0; i < nodes; i++)); do SLURM_PROCID=$i SLURM_NODEID=$i "$@" & tasks+=($!); done
for task in "${tasks[@]}"; do wait "$task"; done
"""


class Failure(Exception):
  """A block is wrong, or of no known kind."""


def _commands() -> dict[str, str]:
  """Returns, as scripts, what a reader is taken to have on PATH."""
  python = shlex.quote(sys.executable)
  # A cross linker looks for a checkout's libraries under its sysroot, whatever their RPATH says.
  compiler = f'{sys.prefix}/bin/x86_64-conda-linux-gnu-%s "$@" -Wl,-rpath-link,{sys.prefix}/lib'
  commands = {
    "python": f'exec {python} "$@"',
    "cc": compiler % "gcc",
    "c++": compiler % "g++",
    "mpirun": f'exec {shlex.join(loopback.MPIRUN)} "$@"',
    "srun": _SRUN,
    "pip": "echo 'A block may install only by a line of util/check_wheel.sh.'; exit 2",
  }
  project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
  for name, entry_point in project["scripts"].items():
    module, function = entry_point.split(":")
    program = f"import sys, {module} as m; sys.exit(m.{function}())"
    commands[name] = f'exec {python} -c "{program}" "$@"'
  return commands


def _without_comment(line: str) -> str:
  return re.sub(r"(^|\s)#.*", "", line).strip()


def _without_what_ci_runs(script: str) -> list[str]:
  sources = [ROOT / ".ci/run", *ROOT.glob("util/check_*.sh")]
  lines = {_without_comment(line) for path in sources for line in path.read_text().splitlines()}
  slow = {line for line in lines if re.match(r"pip |tools/|util/", line)}
  return [line for line in script.splitlines() if _without_comment(line) not in slow]


def _as_script(tfjob: str, flags: str) -> str:
  """Returns a script that does what Kubernetes would with a TFJob whose tasks share a command."""
  (command,) = re.findall(r"command: \[(.*)\]", tfjob)
  cluster = {}
  for job, (name, replicas) in enumerate(re.findall(r"(\w+):\s+replicas: (\d+)", tfjob)):
    cluster[name.lower()] = [f"127.0.{job}.{i + 1}:2222" for i in range(int(replicas))]
  lines = []
  for name, addresses in cluster.items():
    for index in range(len(addresses)):
      config = shlex.quote(json.dumps({"cluster": cluster, "task": {"type": name, "index": index}}))
      lines.append(f"TF_CONFIG={config} {command.replace(',', '')} {flags} & tasks+=($!)")
  return "\n".join([*lines, 'for task in "${tasks[@]}"; do wait "$task"; done'])


def _check_contains(whole: str, part: str, what: str) -> None:
  """Ignores how much space lies between words, and takes `...` for any text."""
  pieces = [r"\s+".join(map(re.escape, piece.split())) for piece in part.split("...")]
  if not (part.strip() and re.search(".*?".join(pieces), whole, re.DOTALL)):
    raise Failure(f"it is not in {what}")


class Reader:
  """Follows one page from top to bottom, in a folder that looks like a checkout."""

  def __init__(self, folder: Path) -> None:
    self._folder = folder
    self._printed = ""
    for name in "tools", "tensorflow":
      (folder / name).symlink_to(ROOT / name)
    (folder / "bin").mkdir()
    for name, script in _commands().items():
      (folder / "bin" / name).write_text(f"#!/usr/bin/env bash\nset -e\n{script}\n")
      (folder / "bin" / name).chmod(0o755)

  def follow(self, block: Block) -> None:
    """Runs or checks a block, or raises `Failure`."""
    language, options = block.language, block.options
    name = next((word for word in options if language == "python" and word.endswith(".py")), "")
    if list(options) == ["from"]:
      _check_contains((ROOT / options["from"]).read_text(), block.text, options["from"])
    elif (language, *options) == ("text", "output"):
      _check_contains(self._printed, block.text, f"what was printed:\n{self._printed}")
    elif language == "yaml" and options.keys() - {"add"} == {"tfjob"}:
      script = _as_script(block.text, options.get("add", ""))
      self.follow(Block(block.line, "sh", {"loopback": ""}, script))
    elif language in _OPTIONS and options.keys() - {name} <= _OPTIONS[language]:
      if language == "python":
        command, text = ["python", name or "block.py"], block.text
      else:
        command = ["bash", "-euo", "pipefail", "block.sh"]
        *lines, last = _without_what_ci_runs(block.text) or [""]
        text = "\n".join([*lines, f"{_without_comment(last)} {options.get('add', '')}"])
      (self._folder / command[-1]).write_text(text)
      self._run(command, options)
    elif (language, *options) != ("mermaid",):
      raise Failure('there is no way to run it; see "Writing the docs" in CONTRIBUTING.md')

  def _run(self, command: list[str], options: dict[str, str]) -> None:
    variables = harness.environment(delay_us=0) if "simulator" in options else dict(os.environ)
    variables["PATH"] = f"{self._folder}/bin:{variables['PATH']}"
    variables["PYTHONSAFEPATH"] = "1"  # Imports come from the checkout, not through the link to it.
    variables["SLURM_SUBMIT_DIR"] = str(self._folder)
    if "simulator" in options:
      variables.pop("CUDA_VISIBLE_DEVICES", None)
    with tempfile.TemporaryFile("w+") as output:
      process = subprocess.Popen(
        loopback.isolated(*command) if "loopback" in options else command,
        cwd=self._folder,
        env=variables,
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
        start_new_session=True,
      )
      try:
        status = process.wait(timeout=900)  # The first run may have a language to build.
      finally:
        with contextlib.suppress(ProcessLookupError):
          os.killpg(process.pid, signal.SIGKILL)  # What the block left in the background.
      output.seek(0)
      self._printed = output.read()
    if status != int("fails" in options):
      raise Failure(f"it ended with status {status}:\n{self._printed[-3000:]}")
