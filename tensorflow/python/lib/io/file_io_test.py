import io
import os
import pickle
import zipfile

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.lib.io import file_io
from tensorflow.python.platform import gfile


@pytest.fixture
def folder(tmp_path):
  path = tmp_path / "rún [1] *"
  path.mkdir()
  return path


def test_modes(folder):
  path = folder / "a.txt"
  with gfile.GFile(path, "w") as file:
    print("é", 1, file=file)
    assert (file.tell(), file.size()) == (5, 5)
    with pytest.raises(tf.errors.PermissionDeniedError, match="open for reading"):
      file.read()
  with gfile.GFile(path, "a+") as file:
    file.write(b"two")
    assert file.readlines() == ["é 1\n", "two"]
  with gfile.GFile(path) as file:
    assert (file.read(1), file.tell()) == ("é", 2)
    file.seek(-2, os.SEEK_END)
    assert (file.read(1 << 60), file.read()) == ("wo", "")
    with pytest.raises(tf.errors.PermissionDeniedError, match="open for writing"):
      file.write("x")
  with pytest.raises(tf.errors.InvalidArgumentError, match="'x'"):
    gfile.GFile(path, "x")


def test_a_file_that_is_dropped_is_written(folder):
  gfile.GFile(folder / "a", "w").write("kept")
  assert (folder / "a").read_text() == "kept"


def test_text_with_a_mark_and_crlf_reads_like_clean_text(folder):
  data = b"\xef\xbb\xbfone\r\n\r\ntwo\r\n"
  (folder / "a").write_bytes(data)
  assert list(gfile.GFile(folder / "a")) == ["one\n", "\n", "two\n"]
  assert b"".join(gfile.GFile(folder / "a", "rb")) == data
  (folder / "a").write_bytes("é".encode("latin-1"))
  with pytest.raises(UnicodeDecodeError, match="rún"):
    gfile.GFile(folder / "a").read()


def test_other_libraries_can_use_a_file(folder):
  value = np.arange(100000) % 256
  for save, load in (
    (lambda f: pickle.dump(value, f), pickle.load),
    (lambda f: np.save(f, value), np.load),
  ):
    with gfile.GFile(folder / "a", "wb") as file:
      save(file)
    np.testing.assert_array_equal(load(gfile.GFile(folder / "a", "rb")), value)
  with zipfile.ZipFile(folder / "z", "w") as archive:
    archive.writestr("name", "text")
  assert zipfile.ZipFile(gfile.GFile(folder / "z", "rb")).read("name") == b"text"


def test_reads_and_seeks_agree_with_pythons(folder):
  random = np.random.default_rng(0)
  data = random.bytes(300000)
  (folder / "a").write_bytes(data)
  ours, theirs = gfile.GFile(folder / "a", "rb"), io.BytesIO(data)
  for offset, size in random.integers(0, 310000, [50, 2]).tolist():
    assert ours.seek(offset) == theirs.seek(offset)
    assert (ours.readline(), ours.read(size)) == (theirs.readline(), theirs.read(size))
    assert ours.tell() == theirs.tell()


def test_folders(folder):
  for _ in range(2):
    gfile.MakeDirs(folder / "a/b/")
    gfile.MkDir(folder / "a")
  file_io.write_string_to_file(folder / "a/x", "12")
  gfile.Copy(folder / "a/x", f"file://{folder}/a/y")
  gfile.Copy(folder / "a/y", folder / "a/y", overwrite=True)
  with pytest.raises(tf.errors.AlreadyExistsError, match="a/y"):
    gfile.Rename(folder / "a/x", folder / "a/y")
  gfile.Rename(folder / "a/y", folder / "a/b/z")
  assert file_io.filecmp(folder / "a/x", folder / "a/b/z")
  assert list(gfile.Walk(folder / "a")) == [
    (f"{folder}/a", ["b"], ["x"]),
    (f"{folder}/a/b", [], ["z"]),
  ]
  assert gfile.Stat(folder / "a/x")[:2] == (2, (folder / "a/x").stat().st_mtime_ns)
  with pytest.raises(tf.errors.FailedPreconditionError, match="a/x"):
    gfile.MakeDirs(folder / "a/x")
  (folder / "link").symlink_to(folder / "a")
  gfile.DeleteRecursively(f"{folder}/link/")
  assert gfile.ListDirectory(folder / "a") == ["b", "x"]
  gfile.DeleteRecursively(folder / "a")
  assert (gfile.Exists(folder / "a"), gfile.IsDirectory(folder)) == (False, True)


def test_glob(folder):
  for name in "a1", "a2", "b1", "sub/a3":
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).touch()
  for pattern, names in ("a?", "a1 a2"), ("[ab]1", "a1 b1"), ("*/a*", "sub/a3"), ("no/*", ""):
    assert gfile.Glob(folder / pattern) == [f"{folder}/{name}" for name in names.split()]
  assert gfile.Glob([folder / "b*", folder / "a1"]) == [f"{folder}/b1", f"{folder}/a1"]


def read(path):
  return gfile.GFile(path).read()


@pytest.mark.parametrize(
  "use", [read, gfile.Stat, gfile.Remove, gfile.ListDirectory, gfile.DeleteRecursively]
)
def test_errors_name_the_file(folder, use):
  with pytest.raises(tf.errors.NotFoundError, match="absent"):
    use(folder / "absent")
  with pytest.raises(tf.errors.UnimplementedError, match="scheme 'nowhere'.*nowhere://a/b"):
    use("nowhere://a/b")


def test_ops(folder):
  with tf.Session() as sess:
    sess.run(tf.write_file(f"{folder}/new/a", b"\0\xff"))
    assert sess.run(tf.read_file(f"{folder}/new/a")) == b"\0\xff"
    found = sess.run(tf.matching_files([f"{folder}/*/a", f"{folder}/n*"]))
    assert found.tolist() == [f"{folder}/new".encode(), f"{folder}/new/a".encode()]
    with pytest.raises(tf.errors.NotFoundError, match="absent"):
      sess.run(tf.read_file(f"{folder}/absent"))
    with pytest.raises(tf.errors.FailedPreconditionError, match="Is a directory"):
      sess.run(tf.read_file(str(folder)))
  with pytest.raises(ValueError, match="rank 0"):
    tf.read_file(["a", "b"])


def test_resources_are_beside_the_caller():
  assert tf.resource_loader.get_path_to_datafile("file_io_test.py") == __file__
  assert tf.resource_loader.get_root_dir_with_all_resources() == os.path.dirname(__file__)
  assert b"def load_resource" in tf.resource_loader.load_resource(
    "python/platform/resource_loader.py"
  )
