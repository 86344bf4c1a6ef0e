"""Short forms of the soaks. Each has its own process, which a hang or a leak cannot outlast."""

import subprocess
import sys

import pytest

from tensorflow.tools.soak import memory


@pytest.mark.parametrize(
  "command, verdict",
  [
    ("threads --rounds 2 --threads 6 --actions 25", "every result was right"),
    ("threads --cluster --rounds 2 --threads 4 --actions 10", "every result was right"),
    ("memory steps --count 600 --allow 30", "did not grow"),
    ("memory sessions --count 40 --allow 5", "did not grow"),
    ("saves --kills 12", "12 kills lost no checkpoint"),
  ],
)
def test_a_short_soak_passes(command, verdict):
  arguments = [sys.executable, "-m", *f"tensorflow.tools.soak.{command}".split()]
  done = subprocess.run(arguments, capture_output=True, text=True, timeout=300)
  assert done.returncode == 0 and verdict in done.stdout, done.stdout + done.stderr


def test_a_leak_counts_as_growth(monkeypatch):
  def leak(dice, folder):
    kept = []
    while True:
      yield kept.append(dice.randbytes(1 << 20))

  monkeypatch.setitem(memory.WORK, "leak", leak)
  assert memory.has_grown(list(memory.soak("leak", 30)), megabytes=5)
