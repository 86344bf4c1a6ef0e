import gzip
import re
import struct

import numpy as np
import pytest

from tensorflow.examples.mnist import idx

IMAGES = np.random.RandomState(0).randint(256, size=[5, 3, 4], dtype=np.uint8)
LABELS = np.array([3, 1, 4, 1, 5], np.uint8)


def encode(array):
  return struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape) + array.tobytes()


def write_folder(folder, mark="-", suffix="", pack=bytes):
  folder.mkdir(exist_ok=True)
  for split, count in [("train", 5), ("t10k", 2)]:
    for kind, array in [("images", IMAGES), ("labels", LABELS)]:
      name = f"{split}-{kind}{mark}idx{array.ndim}-ubyte{suffix}"
      (folder / name).write_bytes(pack(encode(array[:count])))


@pytest.mark.parametrize("mark", "-.")
@pytest.mark.parametrize("suffix", ["", ".gz"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_reads_every_spelling_packed_or_not(tmp_path, mark, suffix, pack):
  folder = tmp_path / "my data [é*] 100%"
  write_folder(folder, mark, suffix, pack)
  train, test = idx.read_folder(str(folder))
  np.testing.assert_array_equal(train.images, IMAGES)
  np.testing.assert_array_equal(train.labels, LABELS)
  np.testing.assert_array_equal(test.images, IMAGES[:2])


def test_expands_the_home_folder(tmp_path, monkeypatch):
  monkeypatch.setenv("HOME", str(tmp_path))
  write_folder(tmp_path / "mnist")
  assert idx.read_folder("~/mnist")[1].labels.tolist() == [3, 1]


@pytest.mark.parametrize(
  ("contents", "message"),
  [
    (b"", "is truncated"),
    (encode(IMAGES[:2])[:-1], "is truncated: shape [2, 3, 4] takes 24 bytes, but 23"),
    (encode(IMAGES[:2]) + b"\n", "is too long"),
    (b"\0\0\x08\x03" + b"\xff" * 12, "is truncated"),
    (b"<!DOCTYPE html><title>404</title>", "magic number is 0x3c21444f, not 0x00000803"),
    (encode(LABELS.repeat(4)), "magic number is 0x00000801"),
    (encode(IMAGES[:0]), "holds no data"),
    (encode(IMAGES[:3]), "has 3 images, but"),
    (encode(IMAGES[:2, :2]), "shape (2, 4), but those for training have shape (3, 4)"),
  ],
)
def test_a_bad_file_is_named(tmp_path, contents, message):
  write_folder(tmp_path)
  path = tmp_path / "t10k-images-idx3-ubyte"
  path.write_bytes(contents)
  with pytest.raises(idx.FormatError, match=f"{re.escape(str(path))} .*{re.escape(message)}"):
    idx.read_folder(tmp_path)


def test_a_missing_file_is_named(tmp_path):
  write_folder(tmp_path)
  (tmp_path / "t10k-labels-idx1-ubyte").unlink()
  with pytest.raises(FileNotFoundError, match="t10k-labels-idx1-ubyte is missing"):
    idx.read_folder(tmp_path)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_every_truncation_is_noticed(pack):
  data = pack(encode(IMAGES))
  for length in range(len(data)):
    with pytest.raises(idx.FormatError, match="^cut "):
      idx.parse(data[:length], 3, "cut")


def test_a_flipped_gzip_byte_never_changes_the_images():
  data = gzip.compress(encode(IMAGES))
  for position in range(len(data)):
    damaged = bytearray(data)
    damaged[position] ^= 0xFF
    try:
      images = idx.parse(bytes(damaged), 3, "flipped")
    except idx.FormatError as error:
      assert str(error).startswith("flipped ")
    else:
      np.testing.assert_array_equal(images, IMAGES)
