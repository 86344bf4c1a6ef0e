"""Provisions the pinned environments and writes the Bazel settings that name them."""

import hashlib
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LOCAL = ROOT / ".build"
CACHE = Path(os.environ.get("HEADRACE_CACHE", Path.home() / ".cache" / "headrace"))


def provision(name: str) -> Path:
  """Returns the prefix of util/environments/NAME.txt, installing it if need be."""
  lines = (ROOT / "util" / "environments" / f"{name}.txt").read_text().splitlines()
  specs = [line for line in lines if line and not line.startswith("#")]
  prefix = CACHE / "envs" / f"{name}-{hashlib.sha256(' '.join(specs).encode()).hexdigest()[:12]}"
  if not (prefix / ".complete").exists():
    subprocess.run(["micromamba", "create", "-qy", "-c", "conda-forge", "-p", prefix, *specs], check=True)
    (prefix / ".complete").touch()
  return prefix


def configure() -> None:
  local = LOCAL
  local.mkdir(exist_ok=True)
  for name in ("toolchain", "bazel"):
    link = local / f"{name}.{os.getpid()}"
    link.symlink_to(provision(name))
    link.replace(local / name)
  toolchain, bazel = (local / "toolchain").resolve(), (local / "bazel").resolve()
  (local / "bazelrc").write_text(f"""\
startup --output_user_root={bazel}/share/bazel
startup --server_javabase={bazel}/lib/jvm
common --repo_env=HEADRACE_TOOLCHAIN={toolchain}
common --repo_env=CC={toolchain}/bin/x86_64-conda-linux-gnu-gcc
common --repo_env=PATH={toolchain}/x86_64-conda-linux-gnu/bin:/usr/bin:/bin
build --disk_cache={CACHE}/actions
build --linkopt=-L{toolchain}/lib --linkopt=-Wl,-rpath,{toolchain}/lib
""")


if __name__ == "__main__":
  configure()
