import gzip
import re
import zlib

import pytest

import tensorflow as tf
from tensorflow.python.data.ops.testing import contents

Dataset = tf.data.Dataset
experimental = tf.data.experimental
BOM = b"\xef\xbb\xbf"
COMPRESSORS = {"": bytes, "GZIP": gzip.compress, "ZLIB": zlib.compress}


@pytest.fixture
def write(tmp_path):
  def write_file(data, name="d\u00e9j\u00e0 [1].txt"):
    (tmp_path / name).write_bytes(data)
    return str(tmp_path / name)

  return write_file


def write_records(path, records, compression=""):
  with tf.Session() as sess:
    sess.run(
      experimental.TFRecordWriter(path, compression).write(Dataset.from_tensor_slices(records))
    )


@pytest.mark.parametrize("compression", COMPRESSORS)
def test_each_format_with_each_compression(write, tmp_path, compression):
  pack = COMPRESSORS[compression]
  lines = write(pack(BOM + b"a\r\n\nb"))
  assert contents(tf.data.TextLineDataset([lines] * 2, compression)) == [b"a", b"", b"b"] * 2
  fixed = tf.data.FixedLengthRecordDataset(write(pack(b"<aabb>>")), 2, 1, 2, None, compression)
  assert contents(fixed) == [b"aa", b"bb"]
  write_records(tmp_path / "r", [b"", b"x\0"], compression)
  assert contents(tf.data.TFRecordDataset(tmp_path / "r", compression)) == [b"", b"x\0"]
  table = write(pack(BOM + b"n,s\r\n1,x\r\n"), "t.csv")
  made = experimental.make_csv_dataset(table, 1, num_epochs=1, compression_type=compression)
  assert contents(made) == [{"n": [1], "s": [b"x"]}]


def test_first_fixed_length_op(write):
  variant = tf.raw_ops.FixedLengthRecordDataset(
    filenames=write(b"abc"), header_bytes=1, record_bytes=1, footer_bytes=0, buffer_size=0
  )
  assert contents(experimental.from_variant(variant, tf.TensorSpec([], tf.string))) == [b"b", b"c"]


def test_list_files_and_parallel_reads(write, tmp_path):
  paths = [write(b"1\n2\n3", "a.txt"), write(b"x", "b.txt")]
  names = Dataset.list_files(str(tmp_path / "*.txt"), shuffle=False)
  assert sorted(contents(Dataset.list_files(paths))) == [path.encode() for path in paths]
  assert contents(tf.data.TextLineDataset(names)) == [b"1", b"2", b"3", b"x"]
  assert contents(tf.data.TextLineDataset(names, num_parallel_reads=2)) == [b"1", b"x", b"2", b"3"]
  with pytest.raises(tf.errors.InvalidArgumentError, match=r"No files matched pattern.*none"):
    contents(Dataset.list_files(str(tmp_path / "*.none")))


def test_damage_comes_after_the_whole_records(write, tmp_path):
  write_records(tmp_path / "good", [b"one", b"two"])
  damaged = write((tmp_path / "good").read_bytes()[:-2])
  records = tf.data.TFRecordDataset([damaged, "absent", tmp_path / "good"]).prefetch(9)
  next_record = records.make_one_shot_iterator().get_next()
  with tf.Session() as sess:
    assert sess.run(next_record) == b"one"
    with pytest.raises(tf.errors.DataLossError, match=re.escape(damaged)):
      sess.run(next_record)
    with pytest.raises(tf.errors.NotFoundError, match="absent"):
      sess.run(next_record)
  assert contents(records.apply(experimental.ignore_errors())) == [b"one", b"one", b"two"]
  with pytest.raises(tf.errors.DataLossError, match="short"):
    contents(tf.data.FixedLengthRecordDataset(write(b"abc", "short"), 2))


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_csv_rows(write, end):
  rows = [BOM + b"a,b,c", b'1,"x,""y""\nz",2.5', b"", b"NA,,3", b""]
  path = write(end.join(rows))
  dataset = experimental.CsvDataset(path, [7, ["?"], tf.float32], header=True, na_value="NA")
  assert contents(dataset) == [(1, b'x,"y"\nz', 2.5), (7, b"?", 3.0)]
  assert contents(experimental.CsvDataset(path, [0.0], header=True, select_cols=[2])) == [
    (2.5,),
    (3,),
  ]


@pytest.mark.parametrize(
  ("row", "phrase"),
  [
    (b"1", "Expect 2 fields but have 1"),
    (b"1,", "required"),
    (b"x,1", "valid int32"),
    (b'1,"', "uote"),
  ],
)
def test_csv_errors_name_the_row(write, row, phrase):
  dataset = experimental.CsvDataset(write(b"1,2\n" + row, "t.csv"), [tf.int32] * 2)
  with pytest.raises(tf.errors.InvalidArgumentError, match=f"{phrase}.*row 2 of .*t.csv"):
    contents(dataset)


def test_make_csv_dataset_infers_columns(write):
  path = write(b"i,big,f,s,none,y\n1,1,1,1,,0\n2,5000000000,.5,x,,1\n")
  dataset = experimental.make_csv_dataset(path, 2, label_name="y", num_epochs=1, shuffle=False)
  types = [tf.int32, tf.int64, tf.float32, tf.string, tf.string]
  assert list(dataset.output_types[0].values()) == types
  assert contents(dataset.map(lambda features, y: (features["f"], y))) == [([1, 0.5], [0, 1])]
  endless = experimental.make_csv_dataset(path, 3, select_columns=["y", 0], shuffle=False)
  assert contents(endless.take(1)) == [{"i": [1, 2, 1], "y": [0, 1, 0]}]


def test_make_batched_features_dataset(tmp_path):
  def example(n):
    feature = tf.train.Feature(int64_list=tf.train.Int64List(value=[n]))
    return tf.train.Example(features={"feature": {"x": feature, "y": feature}}).SerializeToString()

  write_records(tmp_path / "r", [example(n) for n in range(3)])
  features = {"x": tf.VarLenFeature(tf.int64), "y": tf.FixedLenFeature([], tf.int64)}
  dataset = experimental.make_batched_features_dataset(
    str(tmp_path / "r"), 2, features, label_key="y", num_epochs=1, shuffle=False
  )
  assert contents(dataset.map(lambda x, y: (x["x"].values, y))) == [([0, 1], [0, 1]), ([2], [2])]


def test_a_row_that_spoils_inference_is_named(tmp_path):
  (tmp_path / "scores.csv").write_text("name;score\nann;2\nbo;3,5\n")
  with pytest.raises(ValueError, match=r"row 3 of .*scores.csv has 2 fields, not 1, .*=','"):
    tf.data.experimental.make_csv_dataset(tmp_path / "scores.csv", 1)
