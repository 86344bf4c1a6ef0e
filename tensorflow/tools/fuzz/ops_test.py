import subprocess
import sys

import pytest

import tensorflow as tf
from tensorflow.tools.fuzz import edits, programs


def test_no_call_of_any_op_crashes_or_hangs():
  command = [sys.executable, "-m", "tensorflow.tools.fuzz.ops", "--calls=12"]
  result = subprocess.run(command, capture_output=True, text=True, errors="replace")
  assert result.returncode == 0, result.stdout
  assert int(result.stdout.splitlines()[-1].split()[0]) > 700


@pytest.mark.parametrize("make", programs.ALL)
def test_a_program_works_until_it_is_edited(make, tmp_path, monkeypatch):
  monkeypatch.chdir(tmp_path)
  program = edits.Program(make)
  with tf.Graph().as_default(), tf.Session() as sess:
    steps, feeds = edits.Edit(program, program.graph.get_operations()[0]).build()
    assert len(steps) > 2 and not feeds
    for step in steps:
      sess.run(step, options=tf.RunOptions(timeout_in_ms=60_000))
