"""Tests the files of checkpoints, through the ops that write and read them."""

import pathlib
import struct

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.core.util import saved_tensor_slice_pb2
from tensorflow.python.ops import gen_io_ops

STORED = pathlib.Path(__file__).with_name("testdata")
SAVES = pytest.mark.parametrize("save", [gen_io_ops.save_v2, gen_io_ops.save_slices])


@pytest.fixture
def run():
  with tf.Session() as sess:
    yield sess.run


def read_all(path):
  reader = tf.train.NewCheckpointReader(path)
  return {name: reader.get_tensor(name) for name in reader.get_variable_to_shape_map()}


@pytest.mark.parametrize("name", ["v2", "v1", "objects-1"])
def test_checkpoints_of_the_first_release_open(name):
  """These files must never be written again."""
  values = {key.split("/")[0]: value for key, value in read_all(STORED / name).items()}
  np.testing.assert_array_equal(values["table"], np.arange(400, dtype="f4").reshape(200, 2))
  assert (values["words"].tolist(), values["step"]) == ([b"", b"a\0\xff"], 2**40)


@pytest.mark.parametrize("kind", ["", "GZIP", "ZLIB"])
def test_records_of_the_first_release_open(kind):
  records = tf.io.tf_record_iterator(STORED / f"{kind.lower() or 'plain'}.tfrecord", kind)
  assert list(records) == [b"one", b"", bytes(range(256))]


def test_the_bytes_written_have_not_changed(tmp_path):
  values = read_all(STORED / "v2")
  table = tf.get_variable("table", [200, 2], partitioner=tf.fixed_size_partitioner(3))
  others = [tf.Variable(values[name], name=name) for name in ("step", "words")]
  with tf.Session() as sess:
    saver = tf.train.Saver([table, *others])
    saver.restore(sess, STORED / "v2")
    saver.save(sess, tmp_path / "v2")
  for name in "v2.index", "v2.data-00000-of-00001":
    assert (tmp_path / name).read_bytes() == (STORED / name).read_bytes()


@SAVES
def test_every_type_comes_back(tmp_path, run, save):
  types = ["f2", "f4", "f8", "c8", "c16", "i1", "i2", "i4", "i8", "u1", "u2", "?"]
  values = {name: (np.arange(6) * 41).reshape(2, 3).astype(name) for name in types}
  values |= {"empty": np.zeros([0, 2], "f4"), "scalar": np.int32(-1)}
  values |= {"text": np.array([b"", b"\0" * 200], object), "none": np.array([], object)}
  values |= {f"{i:03}" + "long" * 250: np.int8(i % 99) for i in range(300)}  # Several blocks.
  tensors = [tf.constant(v, tf.string if v.dtype == object else None) for v in values.values()]
  run(save(f"{tmp_path}/a", list(values), [""] * len(values), tensors))
  np.testing.assert_equal(restored := read_all(tmp_path / "a"), values)
  assert all(restored[name].dtype == name for name in types)


@SAVES
def test_any_slice_can_be_read_from_any_partition(tmp_path, run, save):
  random = np.random.default_rng(2)
  for trial in range(20):
    whole = random.integers(0, 99, random.integers(2, 90, trial % 3 + 1))
    whole = whole.astype(bytes).astype(object) if trial % 9 == 0 else whole
    axis = random.integers(whole.ndim)
    cuts = np.unique([0, *random.integers(0, whole.shape[axis], 3), whole.shape[axis]])
    sizes = " ".join(map(str, whole.shape))
    specs = [
      f"{sizes} " + ":".join(f"{a},{b - a}" if i == axis else "-" for i in range(whole.ndim))
      for a, b in zip(cuts, cuts[1:])
    ]
    parts = [tf.constant(part) for part in np.split(whole, cuts[1:-1], axis)]
    run(save(f"{tmp_path}/a", ["x"] * len(specs), specs, parts))
    box = [sorted(random.integers(0, size + 1, 2)) for size in whole.shape]
    spec = f"{sizes} " + ":".join(f"{a},{b - a}" for a, b in box)
    piece = gen_io_ops.restore_slice(f"{tmp_path}/a", "x", spec, parts[0].dtype)
    expected = whole[tuple(slice(*ends) for ends in box)]
    assert piece.shape == expected.shape
    np.testing.assert_array_equal(run(piece), expected)


def test_shards(tmp_path, run):
  for shard in range(2):
    name = gen_io_ops.sharded_filename(f"{tmp_path}/old", shard, 2)
    run(gen_io_ops.save(name, [f"x{shard}"], [shard]))
    run(
      gen_io_ops.save_v2(
        f"{tmp_path}/{shard}/part", ["x"], [f"2 {shard},1"], [tf.constant([shard])]
      )
    )
  pattern = gen_io_ops.sharded_filespec(f"{tmp_path}/old", 2)
  assert run(gen_io_ops.restore(pattern, "x1", tf.int32)) == 1
  with pytest.raises(tf.errors.InvalidArgumentError, match="sufficient slices"):
    read_all(tmp_path / "0/part")
  run(
    gen_io_ops.merge_v2_checkpoints([f"{tmp_path}/{i}/part" for i in range(2)], f"{tmp_path}/new")
  )
  assert read_all(tmp_path / "new")["x"].tolist() == [0, 1]
  assert not (tmp_path / "0").exists()


@pytest.mark.parametrize(
  "names, specs, message",
  [
    (["x", "x"], ["", ""], "duplicate key: x"),
    (["x", "x"], ["3 0,2", "3 1,2"], "duplicate key: x"),
    (["x", "x"], ["4 0,2", "5 2,2"], "differ in type or shape"),
    (["x", ""], ["", ""], "cannot be empty"),
    (["x", "y"], ["", "3 2,2"], "out of bounds"),
    (["x", "y"], ["", "3 0,1"], "does not match"),
    (["x", "y"], ["", "3 a"], "Malformed"),
  ],
)
def test_bad_saves_write_nothing(tmp_path, run, names, specs, message):
  with pytest.raises(tf.errors.InvalidArgumentError, match=message):
    run(gen_io_ops.save_v2(f"{tmp_path}/a", names, specs, [tf.zeros([2])] * 2))
  assert list(tmp_path.iterdir()) == []


def test_bad_restores(run):
  for name, spec, dtype, error, message in [
    ("absent", "", tf.int64, tf.errors.NotFoundError, "Key absent not found"),
    ("step", "", tf.int32, tf.errors.InvalidArgumentError, "step; expected dtype int32"),
    ("table", "9 2 -:-", tf.float32, tf.errors.InvalidArgumentError, r"\[9,2\].*\[200,2\]"),
  ]:
    with pytest.raises(error, match=message):
      run(gen_io_ops.restore_v2(f"{STORED}/v2", [name], [spec], [dtype]))
  with pytest.raises(tf.errors.DataLossError, match="whose path is the prefix"):
    tf.train.NewCheckpointReader(STORED / "v2.index")
  with pytest.raises(tf.errors.NotFoundError, match="absent"):
    tf.train.NewCheckpointReader(STORED / "absent")


@SAVES
def test_damage_never_gives_wrong_values(tmp_path, run, save):
  run(save(f"{tmp_path}/a", ["n", "s"], ["", ""], [tf.constant([1, 2]), tf.constant(["a", "bc"])]))
  expected = read_all(tmp_path / "a")
  for path in list(tmp_path.iterdir()):
    data = path.read_bytes()
    for place in range(len(data)):
      for damaged in data[:place], data[:place] + bytes([data[place] ^ 0x81]) + data[place + 1 :]:
        path.write_bytes(damaged)
        try:
          np.testing.assert_equal(read_all(tmp_path / "a"), expected)
          assert len(damaged) == len(data) and ".data" not in path.name  # Only padding is unread.
        except tf.errors.DataLossError as error:
          assert str(path) in error.message
    path.write_bytes(data)


def masked_crc(data):
  crc = 0xFFFFFFFF
  for byte in data:
    crc ^= byte
    for _ in range(8):
      crc = crc >> 1 ^ 0x82F63B78 * (crc & 1)
  crc ^= 0xFFFFFFFF
  return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def snappy_block(entries):
  """Returns a table's block of at most 60 bytes, as one literal of Snappy's."""
  plain = b"".join(bytes([0, len(key), len(value)]) + key + value for key, value in entries)
  plain += struct.pack("<II", 0, 1)
  block = bytes([len(plain), (len(plain) - 1) << 2]) + plain + b"\1"
  return block + masked_crc(block)


def write_table(path, entries):
  data = snappy_block(entries)
  index = snappy_block([(entries[-1][0], bytes([0, len(data) - 5]))])
  footer = bytes([0, 0, len(data), len(index) - 5]).ljust(40, b"\0")
  path.write_bytes(data + index + footer + struct.pack("<Q", 0xDB4775248B80FB57))


def test_any_byte_but_zero_is_read_as_true(tmp_path):
  (tmp_path / "a.data-00000-of-00001").write_bytes(stored := bytes([0, 1, 2, 255]))
  entry = b"\x08\x0a\x12\x04\x12\x02\x08\x04\x28\x04\x35" + masked_crc(stored)  # Four bools.
  write_table(tmp_path / "a.index", [(b"", b"\x08\x01"), (b"x", entry)])
  assert read_all(tmp_path / "a")["x"].tobytes() == bytes([0, 1, 1, 1])


def test_compressed_tables_are_read(tmp_path):
  message = saved_tensor_slice_pb2.SavedTensorSlices
  header = message(meta={"tensor": [{"name": "x", "type": "DT_INT32", "slice": [{}]}]})
  value = message(data={"data": {"int_val": [7]}})
  key = b"\0x\0\1\0"
  write_table(tmp_path / "a", [(b"", header.SerializeToString()), (key, value.SerializeToString())])
  assert read_all(tmp_path / "a") == {"x": 7}


@pytest.mark.parametrize("staged, expected", [("data", 1), ("data index", 2), ("index", 2)])
def test_a_save_that_stops_between_renames_leaves_one_whole_checkpoint(
  tmp_path, run, staged, expected
):
  run(
    [gen_io_ops.save_v2(f"{tmp_path}/{name}", ["x"], [""], [x]) for x, name in [(1, "a"), (2, "b")]]
  )
  data = "a.data-00000-of-00001" + ".next" * ("data" in staged)
  (tmp_path / "b.data-00000-of-00001").rename(tmp_path / data)
  (tmp_path / "b.index").rename(tmp_path / ("a.index.next" if "index" in staged else "other"))
  assert read_all(tmp_path / "a") == {"x": expected}
  run(gen_io_ops.save_v2(f"{tmp_path}/a", ["x"], [""], [3]))
  assert (read_all(tmp_path / "a"), list(tmp_path.glob("*.next"))) == ({"x": 3}, [])
