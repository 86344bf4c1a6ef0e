import io
import re
import signal
import struct
import subprocess
import sys

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.examples.mnist import idx, train
from tensorflow.examples.mnist.progress import Progress


def test_a_short_run_learns(capsys):
  train.main(["--steps=30", "--batch_size=32"])
  output, errors = capsys.readouterr()
  accuracy = re.fullmatch(r"test accuracy (0\.\d{3})", output.splitlines()[-1])
  assert float(accuracy[1]) > 0.6  # Chance is 0.1.
  assert errors == ""


@pytest.fixture
def thumbnails(tmp_path):
  """A data folder with a few small images, for which checkpoints are small too."""
  for split, examples in zip(["train", "t10k"], idx.read_folder(train.SAMPLE)):
    for kind, array in [
      ("images", examples.images[:200, 2::7, 2::7]),
      ("labels", examples.labels[:200]),
    ]:
      header = struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape)
      (tmp_path / f"{split}-{kind}-idx{array.ndim}-ubyte").write_bytes(header + array.tobytes())
  return tmp_path


def test_a_killed_run_resumes_and_ends_as_an_unbroken_one(thumbnails, capsys):
  killed, unbroken = thumbnails / "runs [é]" / "killed", thumbnails / "unbroken"
  flags = [f"--data_dir={thumbnails}", "--steps=100", "--batch_size=8", "--checkpoint_steps=25"]
  command = [sys.executable, "-m", train.__name__, *flags, f"--logdir={killed}"]
  with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
    assert any("step 30/100" in line for line in process.stdout)
    process.kill()
  assert process.returncode == -signal.SIGKILL

  train.main([*flags, f"--logdir={killed}"])
  assert 25 <= int(re.search(r"resuming after step (\d+)", capsys.readouterr().out)[1]) < 100
  train.main([*flags, f"--logdir={unbroken}"])
  accuracy = float(capsys.readouterr().out.split()[-1])
  for name, _ in tf.train.list_variables(str(unbroken)):
    np.testing.assert_array_equal(
      *(tf.train.load_variable(str(f), name) for f in (killed, unbroken))
    )

  before, after = (
    [
      (value.tag, event.step)
      for event in tf.train.summary_iterator(str(path))
      for value in event.summary.value
    ]
    for path in sorted(killed.glob("events.*"))
  )
  assert {("train/loss", 21), ("train/batch/image/0", 1), ("parameters/conv1/weights", 1)} <= {
    *before
  }
  assert after[-1] == ("test/accuracy", 100)

  test = idx.read_folder(thumbnails)[1]
  with tf.Session(graph=tf.Graph()) as session:
    model = tf.saved_model.loader.load(session, ["serve"], str(killed / "export" / "100"))
    signature = model.signature_def["serving_default"]
    classes = session.run(
      signature.outputs["classes"].name, {signature.inputs["images"].name: test.images}
    )
  assert np.mean(classes == test.labels) == pytest.approx(accuracy)


def test_a_logdir_that_cannot_be_used_is_named(thumbnails):
  flags = ["--steps=1", f"--logdir={thumbnails / 'logs'}"]
  train.main([*flags, f"--data_dir={thumbnails}"])
  with pytest.raises(SystemExit, match="hidden/weights"):  # It holds a model for smaller images.
    train.main(flags)
  with pytest.raises(SystemExit, match="train-labels-idx1-ubyte"):
    train.main([f"--logdir={thumbnails / 'train-labels-idx1-ubyte'}"])


def test_a_damaged_file_ends_the_run_with_its_name(tmp_path):
  for file in train.SAMPLE.glob("*.gz"):
    (tmp_path / file.name).write_bytes(file.read_bytes()[:9000])
  with pytest.raises(SystemExit, match="train-images-idx3-ubyte.gz is a damaged gzip file"):
    train.main(["--data_dir", str(tmp_path)])


@pytest.mark.parametrize(
  "flag",
  ["--steps=0", "--batch_size=-1", "--learning_rate=nan", "--seed=-1", "--checkpoint_steps=0"],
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
