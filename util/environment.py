"""Installs the conda-forge environments that util/environments pins, into the user's cache."""

from __future__ import annotations

import fcntl
import hashlib
import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

RATTLER = "py-rattler==0.30.0"
_HERE = Path(__file__).resolve().parent


def cache_folder() -> Path:
  """Returns the folder for environments and build results, which all checkouts share."""
  caches = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
  cache = os.path.abspath(os.path.expanduser(os.getenv("HEADRACE_CACHE") or f"{caches}/headrace"))
  # The path goes unquoted into conda's scripts, and into linker flags that commas and colons split.
  if odd := re.search(r"[^\w@+./-]", cache, re.ASCII):
    sys.exit(
      f"The toolchain cannot be installed in {cache!r}, because that path contains {odd[0]!r}. "
      "Set HEADRACE_CACHE to a folder whose path has only ASCII letters, digits and @+._-"
    )
  return Path(cache)


def find_installer() -> str | None:
  return next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None)


def packages(prefix: Path) -> list[dict[str, Any]]:
  """Returns conda's record of each package installed in `prefix`."""
  return [json.loads(record.read_bytes()) for record in sorted(prefix.glob("conda-meta/*.json"))]


def _run(command: list[str], env: dict[str, str] | None = None) -> None:
  """Runs an installer, whose output matters only if it fails."""
  result = subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True)
  if result.returncode:
    sys.stderr.buffer.write(result.stdout + result.stderr)
    sys.exit("Installing the toolchain failed, for the reason above. Run ./configure to retry.")


def _install(prefix: Path, specs: list[str]) -> None:
  if installer := find_installer():
    channel = ["--override-channels", "--channel", "conda-forge"]
    _run([installer, "create", "--yes", *channel, "--prefix", str(prefix), *specs])
    return
  script = [sys.executable, str(_HERE / "install_with_rattler.py"), str(prefix), *specs]
  if importlib.util.find_spec("rattler"):
    _run(script)
  elif importlib.util.find_spec("pip"):
    with tempfile.TemporaryDirectory() as folder:
      _run([sys.executable, "-m", "pip", "install", "--target", folder, RATTLER])
      _run(script, env={**os.environ, "PYTHONPATH": folder})
  else:
    sys.exit(f"./configure needs micromamba, mamba or conda on PATH, or pip in {sys.executable}")


def keep_licenses(prefix: Path) -> None:
  """Copies licences, which the wheel needs, out of the installer's disposable package cache."""
  for package in packages(prefix):
    licenses = Path(package["extracted_package_dir"], "info", "licenses")
    if licenses.is_dir():
      shutil.copytree(licenses, prefix / "licenses" / package["name"], dirs_exist_ok=True)


def provision(name: str) -> Path:
  """Returns the prefix of util/environments/NAME.txt, installing it if need be."""
  lines = (_HERE / "environments" / f"{name}.txt").read_text().splitlines()
  specs = [line for line in lines if line and not line.startswith("#")]
  digest = hashlib.sha256(" ".join(specs).encode()).hexdigest()[:12]
  prefix = cache_folder() / "envs" / f"{name}-{digest}"
  complete = prefix / ".complete"
  if complete.exists():
    return prefix
  prefix.parent.mkdir(parents=True, exist_ok=True)
  # One lock for all environments, since they share the installer's package cache.
  with open(prefix.parent / ".lock", "w") as lock:
    fcntl.flock(lock, fcntl.LOCK_EX)
    if not complete.exists():
      if sys.stderr.isatty():
        print(f"Installing {prefix} (only this once)", file=sys.stderr)
      if prefix.exists():  # An interrupted installation.
        shutil.rmtree(prefix)
      _install(prefix, specs)
      keep_licenses(prefix)
      complete.touch()
  return prefix
