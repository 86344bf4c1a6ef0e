import os
import subprocess
import sys
from collections.abc import Callable

import pytest

import loopback


@pytest.fixture(scope="session")
def mpirun() -> Callable[..., subprocess.CompletedProcess[str]]:
  """Runs Python with some arguments on `size` ranks."""

  def run(size: int, *arguments: object, **variables: str) -> subprocess.CompletedProcess[str]:
    command = loopback.isolated(*loopback.MPIRUN, "-n", size, sys.executable, *arguments)
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)

  return run
