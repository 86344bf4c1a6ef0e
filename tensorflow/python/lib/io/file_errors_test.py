"""Whatever reads or writes a file names it when that fails."""

import pytest

import tensorflow as tf


def run(fetch):
  with tf.Session() as sess:
    sess.run([tf.global_variables_initializer(), tf.tables_initializer()])
    return sess.run(fetch)


def drain(dataset):
  return run(dataset.reduce(0, lambda count, _: count + 1))


def read_with(reader, path):
  paths = tf.FIFOQueue(1, tf.string)
  with tf.control_dependencies([paths.enqueue(path)]):
    record = reader.read(paths)
  return run(record)


def with_saver(use, **options):
  tf.Variable(1.0)
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    use(tf.train.Saver(**options), sess)


# These read any bytes.
READERS = {
  "GFile": lambda path: tf.gfile.Open(path, "rb").read(),
  "copy": lambda path: tf.gfile.Copy(path, path + "2"),
  "read_file": lambda path: run(tf.read_file(path)),
  "TextLineDataset": lambda path: drain(tf.data.TextLineDataset(path)),
  "TextLineReader": lambda path: read_with(tf.TextLineReader(), path),
  "WholeFileReader": lambda path: read_with(tf.WholeFileReader(), path),
}

PARSERS = {
  "tf_record_iterator": lambda path: list(tf.io.tf_record_iterator(path)),
  "summary_iterator": lambda path: list(tf.train.summary_iterator(path)),
  "TFRecordDataset": lambda path: drain(tf.data.TFRecordDataset(path)),
  "GZIP": lambda path: drain(tf.data.TextLineDataset(path, "GZIP")),
  "ZLIB": lambda path: drain(tf.data.TFRecordDataset(path, "ZLIB")),
  "FixedLengthRecordDataset": lambda path: drain(tf.data.FixedLengthRecordDataset(path, 7)),
  "CsvDataset": lambda path: drain(tf.data.experimental.CsvDataset(path, [0.0])),
  "TFRecordReader": lambda path: read_with(tf.TFRecordReader(), path),
  "FixedLengthRecordReader": lambda path: read_with(tf.FixedLengthRecordReader(1000), path),
  "vocabulary": lambda path: run(
    tf.contrib.lookup.index_table_from_file(path, key_dtype=tf.int64).size()
  ),
  "NewCheckpointReader": tf.train.NewCheckpointReader,
  "list_variables": tf.train.list_variables,
  "restore": lambda path: with_saver(lambda saver, sess: saver.restore(sess, path)),
  "import_meta_graph": tf.train.import_meta_graph,
  "SavedModel": lambda path: tf.saved_model.loader.load(tf.Session(), ["serve"], path),
}

WRITERS = {
  "GFile": lambda path: tf.gfile.Open(path, "w").write("text"),
  "makedirs": tf.gfile.MakeDirs,
  "write_file": lambda path: run(tf.write_file(path, "text")),
  "TFRecordWriter": tf.io.TFRecordWriter,
  "dataset writer": lambda path: run(
    tf.data.experimental.TFRecordWriter(path).write(tf.data.Dataset.from_tensors("a"))
  ),
  "cache": lambda path: drain(tf.data.Dataset.range(1).cache(path)),
  "FileWriter": tf.summary.FileWriter,
  "save": lambda path: with_saver(lambda saver, sess: saver.save(sess, path)),
  "sharded": lambda path: with_saver(lambda saver, sess: saver.save(sess, path), sharded=True),
  "write_graph": lambda path: tf.io.write_graph(tf.GraphDef(), path, "graph"),
  "export_meta_graph": tf.train.export_meta_graph,
  "SavedModelBuilder": tf.saved_model.Builder,
}


def assert_names(use, path, name):
  with tf.Graph().as_default(), pytest.raises((tf.errors.OpError, OSError, ValueError)) as caught:
    use(str(path))
  assert name in str(caught.value)


@pytest.mark.parametrize("use", [*READERS.values(), *PARSERS.values()], ids=[*READERS, *PARSERS])
def test_a_file_that_is_missing_or_a_folder(use, tmp_path):
  assert_names(use, tmp_path / "culprit", "culprit")
  (tmp_path / "culprit").mkdir()
  assert_names(use, tmp_path / "culprit", "culprit")


@pytest.mark.parametrize("use", PARSERS.values(), ids=PARSERS)
def test_a_file_of_another_kind(use, tmp_path):
  for name in ("culprit", "culprit.index"):
    (tmp_path / name).write_bytes(b"\x07 is \xff not what it should be\n" * 5 + b"!")
  assert_names(use, tmp_path / "culprit", "culprit")


@pytest.mark.parametrize("use", WRITERS.values(), ids=WRITERS)
def test_a_file_that_cannot_be_made(use, tmp_path):
  (tmp_path / "culprit").touch()
  assert_names(use, tmp_path / "culprit" / "output", "culprit")
