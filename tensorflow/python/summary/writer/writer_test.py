import concurrent.futures
import pathlib
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest

import tensorflow as tf

FIXTURE = pathlib.Path(__file__).parents[1] / "testdata" / "events.out.tfevents.0"


def read(folder):
  return [list(tf.train.summary_iterator(str(path))) for path in sorted(folder.glob("events.*"))]


def kinds(events):
  return [event.WhichOneof("what") for event in events]


def scalar(value):
  return tf.Summary(value=[tf.Summary.Value(tag="x", simple_value=value)])


def test_every_kind_of_event_is_readable_before_closing(tmp_path, graph):
  tf.placeholder(tf.float32, [2], name="x")
  folder = tmp_path / "new" / "run [é]"
  writer = tf.summary.FileWriter(folder, graph, filename_suffix=".mine")
  writer.add_summary(scalar(1), np.int64(3))
  writer.add_summary(scalar(2).SerializeToString(), 4.0)
  writer.add_session_log(tf.SessionLog(status=tf.SessionLog.START), 5)
  writer.add_run_metadata(tf.RunMetadata(), "trace", 6)
  writer.add_event(tf.Event(step=7, log_message={"message": "hello"}))
  (events,) = read(folder)
  assert kinds(events) == [
    *("file_version", "graph_def", "meta_graph_def", "summary", "summary"),
    *("session_log", "tagged_run_metadata", "log_message"),
  ]
  assert [event.step for event in events] == [0, 0, 0, 3, 4, 5, 6, 7]
  assert events[0].file_version == "brain.Event:2"
  assert "_output_shapes" in tf.GraphDef.FromString(events[1].graph_def).node[0].attr
  assert [path.suffix for path in folder.iterdir()] == [".mine"]


def test_bad_arguments_are_named(tmp_path):
  with tf.summary.FileWriter(tmp_path) as writer:
    with pytest.raises(TypeError, match="result of running a summary op"):
      writer.add_summary(tf.summary.scalar("x", 1))
    with pytest.raises(TypeError, match="Graph"):
      writer.add_graph("graph")
    with pytest.raises(TypeError, match="MetaGraphDef"):
      writer.add_meta_graph(tf.GraphDef())
    with pytest.raises(TypeError, match="Event"):
      writer.add_event(scalar(1))
    writer.add_run_metadata(tf.RunMetadata(), "trace")
    with pytest.raises(ValueError, match="already used"):
      writer.add_run_metadata(tf.RunMetadata(), "trace")


def test_metadata_is_written_once_in_each_file(tmp_path):
  summary = tf.Summary(value=[{"tag": "t", "metadata": {"display_name": "name"}}])
  writer = tf.summary.FileWriter(tmp_path)
  for _ in range(2):
    writer.reopen()
    writer.add_summary(summary)
    writer.add_summary(summary)
    writer.close()
  with pytest.warns(UserWarning, match="closed FileWriter"):
    writer.add_summary(summary)
  described = [
    [e.summary.value[0].HasField("metadata") for e in events[1:]] for events in read(tmp_path)
  ]
  assert described == [[True, False], [True, False]]


def test_threads_share_a_writer(tmp_path):
  with tf.summary.FileWriter(tmp_path) as writer, concurrent.futures.ThreadPoolExecutor(4) as pool:
    list(pool.map(lambda step: writer.add_summary(scalar(step), step), range(200)))
  assert sorted(event.step for event in read(tmp_path)[0][1:]) == list(range(200))


def test_a_killed_program_loses_nothing(tmp_path):
  program = """if True:
    import os, sys, tensorflow as tf
    writer = tf.summary.FileWriter(sys.argv[1])
    writer.add_summary(tf.Summary(value=[{"tag": "x", "simple_value": 2}]), 9)
    os.kill(os.getpid(), 9)"""
  assert subprocess.run([sys.executable, "-c", program, tmp_path]).returncode == -signal.SIGKILL
  assert read(tmp_path)[0][-1].summary == scalar(2)


def test_a_cached_writer_survives_closing_and_the_loss_of_its_folder(tmp_path):
  folder = tmp_path / "run"
  writer = tf.summary.FileWriterCache.get(folder)
  writer.close()
  assert tf.summary.FileWriterCache.get(str(folder)) is writer
  shutil.rmtree(folder)
  writer.add_summary(scalar(1))
  assert [kinds(events) for events in read(folder)] == [["file_version", "summary"]]
  tf.summary.FileWriterCache.clear()
  assert tf.summary.FileWriterCache.get(folder) is not writer


def test_a_truncated_file_yields_its_whole_events_and_then_fails(tmp_path):
  path = tmp_path / "cut"
  path.write_bytes(FIXTURE.read_bytes()[:-3])
  events = []
  with pytest.raises(tf.errors.DataLossError, match="cut"):
    events.extend(tf.train.summary_iterator(str(path)))
  assert events == list(tf.train.summary_iterator(str(FIXTURE)))[:-1]


def test_the_first_release_s_file_opens_whole():
  """The file is never written again: every later version must pass this."""
  events = list(tf.train.summary_iterator(str(FIXTURE)))
  version, graph, meta_graph, log, summary, trace = events
  assert version.file_version == "brain.Event:2"
  assert (log.step, log.session_log.status) == (7, tf.SessionLog.START)
  assert trace.tagged_run_metadata.tag == "step7"
  graph_def = tf.GraphDef.FromString(graph.graph_def)
  assert tf.MetaGraphDef.FromString(meta_graph.meta_graph_def).graph_def == graph_def

  (merged,) = tf.import_graph_def(graph_def, return_elements=["Merge/MergeSummary:0"], name="")
  with tf.Session() as session:
    again = tf.Summary.FromString(session.run(merged, {"x:0": [0, 0.5, 1]}))
    for loss, weights, picture, sound, note in (summary.summary.value, again.value):
      assert (loss.tag, loss.simple_value) == ("loss", 1.5)
      assert (weights.histo.num, weights.histo.max, sum(weights.histo.bucket)) == (3, 1, 3)
      image = session.run(tf.image.decode_png(picture.image.encoded_image_string))
      assert image.ravel().tolist() == [0, 127, 255]
      assert np.frombuffer(sound.audio.encoded_audio_string[44:], "<i2").tolist() == [
        0,
        16384,
        32767,
      ]
      assert tf.make_ndarray(note.tensor).item() == "é".encode()
