"""Runs a test's commands where no other machine, and no other test, can reach their ports."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

import pytest

# Shared memory and loopback alone, as any user and on any number of cores. mpirun itself listens on
# every interface, whatever it is told, so it must be `isolated`.
MPIRUN = [
  str(Path(sys.executable).with_name("mpirun")),
  *("--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--timeout", "100"),
  *("--prtemca", "prte_if_include", "lo", "--mca", "pml", "ob1", "--mca", "btl", "self,sm"),
  *("--mca", "coll", "basic,libnbc,tuned,self"),
]

_UNSHARE = ["unshare", "--map-root-user", "--net"]
_BRING_UP = """
import fcntl, os, socket, struct, sys
SIOCSIFFLAGS, IFF_UP = 0x8914, 1
fcntl.ioctl(socket.socket(), SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
os.execvp(sys.argv[1], sys.argv[1:])
"""


def isolated(*command: object) -> list[str]:
  """Wraps a command in a network of its own, or skips the test where that is not allowed."""
  if (trial := subprocess.run([*_UNSHARE, "true"], capture_output=True, text=True)).returncode:
    pytest.skip(f"needs a network namespace: {trial.stderr}")
  return [*_UNSHARE, sys.executable, "-Ic", _BRING_UP, *map(str, command)]
