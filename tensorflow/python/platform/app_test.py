import subprocess
import sys

import pytest

PRELUDE = """
import tensorflow as tf
tf.app.flags.DEFINE_integer(flag_name="steps", default_value=1, docstring="How many steps.")
FLAGS = tf.flags.FLAGS
def main(argv):
  print(FLAGS.steps, argv[1:])
  return 3
"""


@pytest.fixture
def run(tmp_path):
  def run_program(source, *args):
    (tmp_path / "program.py").write_text(PRELUDE + source)
    command = [sys.executable, tmp_path / "program.py", *args]
    return subprocess.run(command, capture_output=True, text=True)

  return run_program


def test_main_gets_what_is_not_a_flag(run):
  result = run("tf.app.run()", "--steps=5", "--other", "file")
  assert (result.returncode, result.stdout, result.stderr) == (3, "5 ['--other', 'file']\n", "")


def test_help_and_bad_values(run):
  assert "How many steps." in run("tf.app.run()", "--help").stdout
  result = run("tf.app.run()", "--steps=many")
  assert result.returncode == 1
  assert "--steps=many" in result.stderr and "Traceback" not in result.stderr


def test_flags_parse_when_first_read(run):
  assert run("print(FLAGS.steps, 'steps' in FLAGS.__flags)", "--steps", "7").stdout == "7 True\n"


def test_logging(run):
  source = """
tf.logging.info("hidden")
tf.logging.set_verbosity(tf.logging.INFO)
for step in range(3):
  tf.logging.log_every_n(tf.logging.INFO, "step %d", 2, step)
tf.app.run(lambda argv: tf.logging.warn("once"))
"""
  first, second, last = run(source).stderr.splitlines()
  assert (first, second) == ("INFO:tensorflow:step 0", "INFO:tensorflow:step 2")
  assert last.endswith("once")


def test_test_main(run):
  source = """
class Test(tf.test.TestCase):
  def testSum(self):
    self.assertAllEqual(tf.add(1, 2), 3)
tf.test.main()
"""
  result = run(source)
  assert result.returncode == 0 and "OK" in result.stderr


def test_flags_stand_for_abseils():
  from absl import flags

  import tensorflow as tf

  assert isinstance(tf.flags.FLAGS, flags.FlagValues)
  assert tf.flags.FLAGS.__dict__["__wrapped"] is getattr(tf.flags.FLAGS, "__wrapped") is flags.FLAGS
