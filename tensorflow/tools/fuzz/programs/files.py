"""Programs that write a file or a string, and read it back."""

import functools
import struct
from typing import Any

import numpy as np

import tensorflow as tf
from tensorflow.tools.fuzz.programs.datasets import iterate

_RAW = tf.raw_ops
_TEXT = "a,1\nb,2\nc,3\n"
_PIXELS = np.arange(48, dtype=np.uint8).reshape(4, 4, 3)
_BMP = struct.pack("<2sI4x4I2H24x", b"BM", 102, 54, 40, 4, 4, 1, 24) + _PIXELS.tobytes()


def _text_datasets() -> list[Any]:
  lines = tf.data.TextLineDataset("text")
  return [
    tf.write_file("text", _TEXT),
    tf.read_file("text"),
    tf.data.experimental.TFRecordWriter("records").write(lines),
    *iterate(tf.data.TFRecordDataset("records")),
    *iterate(tf.data.FixedLengthRecordDataset("text", 2, 1, 1)),
    *iterate(tf.data.experimental.CsvDataset("text", [[""], [0]], select_cols=[0, 1])),
  ]


def _reader(version: str, kind: str, **attrs: Any) -> list[Any]:
  def op(name: str, **arguments: Any) -> Any:
    return getattr(_RAW, name + version)(**arguments)

  queue, reader = op("FIFOQueue", component_types=[tf.string]), op(kind, **attrs)
  restorable = op("IdentityReader")
  state = op("ReaderSerializeState", reader_handle=restorable)
  return [
    tf.write_file("text", _TEXT),
    op("QueueEnqueueMany", handle=queue, components=[["text"] * 3]),
    op("ReaderRead", reader_handle=reader, queue_handle=queue),
    op("ReaderRestoreState", reader_handle=restorable, state=state),
    op("ReaderReadUpTo", reader_handle=reader, queue_handle=queue, num_records=2),
    op("ReaderNumRecordsProduced", reader_handle=reader),
    op("ReaderNumWorkUnitsCompleted", reader_handle=reader),
    op("ReaderReset", reader_handle=reader),
  ]


def _vocabularies() -> list[Any]:
  types = {"key_dtype": tf.string, "value_dtype": tf.int64}
  columns = {"filename": "text", "key_index": 0, "value_index": 1, "delimiter": ","}
  return [
    tf.write_file("text", _TEXT),
    _RAW.InitializeTableFromTextFile(table_handle=_RAW.HashTable(**types), **columns),
    _RAW.InitializeTableFromTextFileV2(table_handle=_RAW.HashTableV2(**types), **columns),
    _RAW.GenerateVocabRemapping(
      new_vocab_file="text", old_vocab_file="text", new_vocab_offset=1, num_new_vocab=2
    ),
  ]


def _checkpoints() -> list[Any]:
  rows, names, slices = np.ones([2, 2], np.float32), ["a", "b"], ["", "4 2 1,2:-"]
  return [
    _RAW.SaveSlices(filename="v1", tensor_names=names, shapes_and_slices=slices, data=[rows] * 2),
    _RAW.Restore(file_pattern="v1", tensor_name="a", dt=tf.float32),
    _RAW.RestoreSlice(file_pattern="v1", tensor_name="b", shape_and_slice=slices[1], dt=tf.float32),
    _RAW.SaveV2(prefix="part", tensor_names=names, shape_and_slices=slices, tensors=[rows] * 2),
    _RAW.MergeV2Checkpoints(
      checkpoint_prefixes=["part"], destination_prefix="v2", delete_old_dirs=False
    ),
    _RAW.RestoreV2(
      prefix="v2", tensor_names=names, shape_and_slices=slices, dtypes=[tf.float32] * 2
    ),
    _RAW.LoadAndRemapMatrix(
      ckpt_path="v2",
      old_tensor_name="a",
      row_remapping=[1, -1],
      col_remapping=[1, 0],
      initializing_values=[1.0, 2.0],
      num_rows=2,
      num_cols=2,
    ),
  ]


def _media() -> list[Any]:
  jpeg, png = tf.image.encode_jpeg(_PIXELS), tf.image.encode_png(_PIXELS)
  sound = np.linspace(-1, 1, 64, dtype=np.float32).reshape(32, 2)
  decoders = [tf.image.decode_gif, tf.image.decode_jpeg, tf.image.decode_png]
  return [
    *[decode(file) for decode in decoders for file in (jpeg, png)],
    tf.image.decode_and_crop_jpeg(jpeg, [1, 1, 2, 2]),
    tf.image.decode_bmp(_BMP),
    tf.image.extract_jpeg_shape(jpeg),
    _RAW.EncodeJpegVariableQuality(images=_PIXELS, quality=50),
    tf.summary.image("image", _PIXELS[None]),
    tf.audio.decode_wav(tf.audio.encode_wav(sound, 8000)),
    _RAW.AudioSpectrogram(input=sound, window_size=8, stride=4),
    _RAW.Mfcc(spectrogram=np.ones([1, 2, 65], np.float32), sample_rate=8000),
  ]


def _examples() -> list[Any]:
  values = {"i": {"int64_list": {"value": [1, 2]}}, "s": {"bytes_list": {"value": [b"a"]}}}
  lists = {key: {"feature": [feature] * 2} for key, feature in values.items()}
  record = tf.train.SequenceExample(
    context={"feature": values}, feature_lists={"feature_list": lists}
  ).SerializeToString()
  sparse = {"s": tf.VarLenFeature(tf.string)}
  padded = {"i": tf.FixedLenSequenceFeature([2], tf.int64, allow_missing=True)}
  fixed = {"i": tf.FixedLenFeature([2], tf.int64), "f": tf.FixedLenFeature([], tf.float32, 1.0)}
  return [
    tf.parse_example([record] * 2, sparse | fixed, example_names=["first", "second"]),
    tf.parse_example([record, b""], padded),
    tf.parse_single_example(record, sparse | fixed),
    tf.parse_single_sequence_example(record, sparse | fixed, sparse | padded),
    tf.io.parse_sequence_example([record] * 2, sparse | fixed, sparse | padded),
    tf.parse_tensor(tf.make_tensor_proto([1, 2]).SerializeToString(), tf.int32),
  ]


PROGRAMS = [_checkpoints, _examples, _media, _text_datasets, _vocabularies] + [
  functools.partial(_reader, version, kind, **attrs)
  for version in ("", "V2")
  for kind, attrs in [("TextLineReader", {}), ("FixedLengthRecordReader", {"record_bytes": 2})]
]
