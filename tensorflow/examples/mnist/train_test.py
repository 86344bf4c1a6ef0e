import io
import re

import pytest

from tensorflow.examples.mnist import train
from tensorflow.examples.mnist.progress import Progress


def test_a_short_run_learns(capsys):
  train.main(["--steps=30", "--batch_size=32"])
  output, errors = capsys.readouterr()
  accuracy = re.fullmatch(r"test accuracy (0\.\d{3})", output.splitlines()[-1])
  assert float(accuracy[1]) > 0.6  # Chance is 0.1.
  assert errors == ""


def test_a_damaged_file_ends_the_run_with_its_name(tmp_path):
  for file in train.SAMPLE.glob("*.gz"):
    (tmp_path / file.name).write_bytes(file.read_bytes()[:9000])
  with pytest.raises(SystemExit, match="train-images-idx3-ubyte.gz is a damaged gzip file"):
    train.main(["--data_dir", str(tmp_path)])


@pytest.mark.parametrize(
  "flag", ["--steps=0", "--batch_size=-1", "--learning_rate=nan", "--seed=-1"]
)
def test_a_bad_flag_is_named(flag, capsys):
  with pytest.raises(SystemExit):
    train.main([flag])
  assert f"{flag.split('=')[0]} must be" in capsys.readouterr().err


@pytest.mark.parametrize(("terminal", "lines", "redraws"), [(False, 10, 0), (True, 1, 95)])
def test_progress_is_redrawn_only_on_a_terminal(terminal, lines, redraws):
  stream = io.StringIO()
  stream.isatty = lambda: terminal
  progress = Progress(95, stream)
  for step in range(1, 96):
    progress.update(step, loss=0.5)
  output = stream.getvalue()
  assert (output.count("\n"), output.count("\r")) == (lines, redraws)
  assert "#] step 95/95  loss 0.500" in output
