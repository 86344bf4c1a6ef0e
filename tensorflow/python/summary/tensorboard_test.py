"""The real TensorBoard, which imports this package, serves what we write.

util/check_wheel.sh runs this where both are installed.
"""

import contextlib
import http.client
import json
import os
import re
import signal
import subprocess
import sys
import time
import urllib.parse

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.contrib.tensorboard.plugins import projector

pytest.importorskip("tensorboard")

RUN = "run [é]"
EMBEDDING = np.arange(6, dtype=np.float32).reshape(3, 2)


def write_run(folder):
  with tf.Session(graph=tf.Graph()) as session:
    x = tf.placeholder(tf.float32, [], name="x")
    tf.Variable(EMBEDDING, name="words")
    tf.summary.scalar("loss", x / 2)
    tf.summary.histogram("weights", x * [1, 2, 3])
    tf.summary.image("picture", x * tf.ones([1, 4, 5, 3]))
    tf.summary.audio("sound", tf.zeros([1, 80]), 8000)
    tf.summary.text("note", tf.constant("**é** <script>"))
    merged = tf.summary.merge_all()
    session.run(tf.global_variables_initializer())
    tf.train.Saver().save(session, str(folder / "model"))
    with tf.summary.FileWriter(folder, session.graph) as writer:
      for step in (1, 2):
        options, trace = tf.RunOptions(trace_level=tf.RunOptions.FULL_TRACE), tf.RunMetadata()
        writer.add_summary(session.run(merged, {x: step}, options, trace), step)
      writer.add_run_metadata(trace, "traced", step)
      (folder / "words.tsv").write_text("a\nb\nc\n")
      words = projector.EmbeddingInfo(tensor_name="words", metadata_path="words.tsv")
      projector.visualize_embeddings(writer, projector.ProjectorConfig(embeddings=[words]))


class Board:
  def __init__(self, logdir, port):
    self.logdir = logdir
    self.port = port

  def get(self, route, until=bool, **query):
    """Returns a plugin's answer once `until` accepts it, since files load in the background."""
    url = f"/data/plugin/{route}?{urllib.parse.urlencode({'run': RUN, **query})}"
    for _ in range(600):
      with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, 60)) as connection:
        connection.request("GET", url)
        response = connection.getresponse()
        body = response.read()
      if response.status == 200:
        is_json = response.getheader("Content-Type").startswith("application/json")
        if until(answer := json.loads(body) if is_json else body):
          return answer
      time.sleep(0.1)
    pytest.fail(f"{url} still gives {response.status}: {body[:500]}")

  def steps(self, route, tag, count=2, **query):
    return self.get(route, lambda answer: len(answer) == count, tag=tag, **query)


@pytest.fixture(scope="module", params=[[], ["--load_fast=false"]], ids=["default", "in_python"])
def board(request, tmp_path_factory):
  logdir = tmp_path_factory.mktemp("logs")
  (logdir / RUN).mkdir()
  write_run(logdir / RUN)
  flags = [f"--logdir={logdir}", "--host=127.0.0.1", "--port=0", "--reload_interval=1"]
  command = [sys.executable, "-m", "tensorboard.main", *flags, *request.param]
  with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, process_group=0) as server:
    try:
      said = ""
      while not (address := re.search(r"http://127.0.0.1:(\d+)", said)):
        line = server.stderr.readline()
        assert line, said
        said += line
      yield Board(logdir, int(address[1]))
    finally:
      os.killpg(server.pid, signal.SIGTERM)  # With its data server.
    said += server.stderr.read()
  assert "Traceback" not in said
  assert "TensorFlow installation not found" not in said


def test_scalars(board):
  assert [point[1:] for point in board.steps("scalars/scalars", "loss")] == [[1, 0.5], [2, 1]]


def test_histograms(board):
  _, step, buckets = board.steps("histograms/histograms", "weights")[1]
  assert (step, buckets[0][0], buckets[-1][1], sum(b[2] for b in buckets)) == (2, 2, 6, 3)
  assert board.steps("distributions/distributions", "weights")[1][2][-1] == [10000, 6]


def test_images(board):
  query = dict(urllib.parse.parse_qsl(board.steps("images/images", "picture/image/0")[0]["query"]))
  with tf.Session(graph=tf.Graph()) as session:
    image = session.run(tf.image.decode_png(board.get("images/individualImage", **query)))
  np.testing.assert_array_equal(image, np.full([4, 5, 3], 255))


def test_audio(board):
  query = dict(urllib.parse.parse_qsl(board.steps("audio/audio", "sound/audio/0")[0]["query"]))
  sound = board.get("audio/individualAudio", **query)
  assert (sound[:4], sound[44:]) == (b"RIFF", bytes(160))


def test_text(board):
  assert "<strong>é</strong> &lt;script&gt;" in board.steps("text/text", "note")[1]["text"]


def test_graph_and_trace(board):
  assert b'op: "ScalarSummary"' in board.get("graphs/graph")
  assert b'node_name: "loss"' in board.get("graphs/run_metadata", tag="traced")


def test_projector_reads_our_checkpoint(board):
  board.get("projector/runs", lambda runs: RUN in runs)
  assert board.get("projector/tensor", name="words") == EMBEDDING.tobytes()
  assert board.get("projector/metadata", name="words").split() == [b"a", b"b", b"c"]


def test_a_growing_file_is_followed_through_a_half_written_event(board, tmp_path):
  with tf.summary.FileWriter(tmp_path) as writer:
    for step in range(3):
      writer.add_summary(tf.Summary(value=[{"tag": "x", "simple_value": step}]), step)
  (source,) = tmp_path.iterdir()
  whole = source.read_bytes()
  (board.logdir / "live").mkdir()
  with open(board.logdir / "live" / source.name, "wb", buffering=0) as file:
    for count, piece in [(2, whole[:-7]), (3, whole[-7:])]:
      file.write(piece)
      points = board.steps("scalars/scalars", "x", count, run="live")
  assert [point[2] for point in points] == [0, 1, 2]


def test_its_own_writer_works_through_our_files(tmp_path):
  from tensorboard.summary import Writer

  writer = Writer(str(tmp_path))
  writer.add_scalar("x", 2.5, step=3)
  writer.close()
  (path,) = tmp_path.iterdir()
  *_, event = tf.train.summary_iterator(str(path))
  assert (event.step, tf.make_ndarray(event.summary.value[0].tensor)) == (3, 2.5)
