import gzip
import zlib

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python import pywrap_tensorflow

RECORDS = [b"one", b"", b"\0\xff" * 9]


def write(path, records, options=None):
  with tf.io.TFRecordWriter(path, options) as writer:
    for record in records:
      writer.write(record)
  return path.read_bytes()


def read_until_error(path, options=None):
  records = []
  try:
    records.extend(tf.io.tf_record_iterator(path, options))
  except tf.errors.DataLossError as error:
    assert str(path) in error.message
    return records, True
  return records, False


@pytest.mark.parametrize(
  "kind, unpack", [("", bytes), ("GZIP", gzip.decompress), ("ZLIB", zlib.decompress)]
)
def test_records_come_back(tmp_path, kind, unpack):
  random = np.random.default_rng(1)
  records = [random.bytes(size) for size in [0, 700000, *random.integers(0, 9000, 100)]]
  data = write(tmp_path / "a", records, tf.io.TFRecordOptions(kind, compression_level=1))
  assert unpack(data) == write(tmp_path / "plain", records)
  (tmp_path / "a").write_bytes(data * 2)
  assert read_until_error(tmp_path / "a", kind) == (records * 2, False)


@pytest.mark.parametrize("kind", ["", "GZIP", "ZLIB"])
def test_damage_comes_after_the_whole_records(tmp_path, kind):
  path = tmp_path / "a"
  data = write(path, RECORDS, kind)
  ends = np.cumsum([len(record) + 16 for record in RECORDS])
  for place in range(1, len(data)):
    path.write_bytes(data[:place])
    cut, failed = read_until_error(path, kind)
    assert cut == RECORDS[: len(cut)]
    assert failed == (bool(kind) or place not in ends)
    path.write_bytes(data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :])
    flipped, failed = read_until_error(path, kind)
    assert flipped == RECORDS[: len(flipped)] and (failed or flipped == RECORDS)
    if not kind:
      assert failed and len(cut) == len(flipped) == sum(ends <= place)


def test_a_false_length_is_not_allocated(tmp_path):
  # 2**50, with its right checksum.
  (tmp_path / "a").write_bytes(bytes.fromhex("00000000000004001d703049") + bytes(100))
  with pytest.raises(tf.errors.DataLossError, match="truncated record at 0"):
    list(tf.io.tf_record_iterator(tmp_path / "a"))


def test_a_growing_file_can_be_followed(tmp_path):
  data = write(tmp_path / "a", RECORDS)
  (tmp_path / "a").write_bytes(data[:25])
  records = tf.io.tf_record_iterator(tmp_path / "a")
  assert next(records) == b"one"
  with pytest.raises(tf.errors.DataLossError):
    next(records)
  (tmp_path / "a").write_bytes(data)
  assert list(records) == RECORDS[1:]
  reader = pywrap_tensorflow.PyRecordReader_New(tmp_path / "a", 35, b"")
  reader.GetNext()
  assert (reader.record(), reader.offset()) == (RECORDS[2], len(data))


def test_mistakes(tmp_path):
  write(tmp_path / "a", RECORDS, tf.io.TFRecordCompressionType.GZIP)
  with pytest.raises(tf.errors.DataLossError, match="need compression_type GZIP"):
    list(tf.io.tf_record_iterator(tmp_path / "a"))
  with pytest.raises(ValueError, match="LZ4"):
    tf.io.TFRecordOptions("LZ4")
  with pytest.raises(tf.errors.InvalidArgumentError, match="level 77"):
    tf.io.TFRecordWriter(tmp_path / "b", tf.io.TFRecordOptions("ZLIB", compression_level=77))
  writer = tf.io.TFRecordWriter(tmp_path / "b")
  writer.close()
  with pytest.raises(tf.errors.FailedPreconditionError, match="closed"):
    writer.write(b"late")
