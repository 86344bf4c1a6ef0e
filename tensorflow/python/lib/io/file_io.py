"""Files and folders of any registered file system. A failure is one of `tf.errors`."""

import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from tensorflow.python import pywrap_tensorflow as c_api
from tensorflow.python.framework import errors
from tensorflow.python.lib.io.file_object import FileIO
from tensorflow.python.lib.io.handles import Path, split_fields
from tensorflow.python.util.tf_export import tf_export

_Walk = Iterator[tuple[str, list[str], list[str]]]


class FileStatistics(NamedTuple):
  length: int
  mtime_nsec: int
  is_directory: bool


@tf_export("io.gfile.stat")
def stat_v2(path: Path) -> FileStatistics:
  """Returns a file's length and the time of its last change, and whether it is a folder."""
  length, mtime_nsec, folder = c_api.TF_FileStatistics(os.fsencode(path))
  return FileStatistics(length, mtime_nsec, bool(folder))


def _stat_or_none(path: Path) -> FileStatistics | None:
  try:
    return stat_v2(path)
  except (errors.NotFoundError, errors.PermissionDeniedError, errors.InvalidArgumentError):
    return None


@tf_export("io.gfile.exists")
def file_exists_v2(path: Path) -> bool:
  """Returns whether there is such a file or folder."""
  return _stat_or_none(path) is not None


@tf_export("io.gfile.isdir")
def is_directory_v2(path: Path) -> bool:
  """Returns whether there is such a folder."""
  statistics = _stat_or_none(path)
  return statistics is not None and statistics.is_directory


@tf_export("io.gfile.listdir")
def list_directory_v2(path: Path) -> list[str]:
  """Returns the sorted names in a folder."""
  if not is_directory_v2(path):
    raise errors.NotFoundError(None, None, f"Could not find directory {os.fsdecode(path)}")
  return split_fields(c_api.TF_FileListDirectory(os.fsencode(path)))


@tf_export("io.gfile.glob")
def get_matching_files_v2(pattern: Path | Iterable[Path]) -> list[str]:
  """Returns the sorted paths that match a pattern with `*`, `?` or `[a-z]`; or those of several."""
  if isinstance(pattern, str | bytes | os.PathLike):
    return split_fields(c_api.TF_FileGlob(os.fsencode(pattern)))
  return [path for each in pattern for path in get_matching_files_v2(each)]


@tf_export("io.gfile.walk")
def walk_v2(top: Path, topdown: bool = True, onerror: Callable[..., Any] | None = None) -> _Walk:
  """Yields (folder, its folders, its files) for a tree, as `os.walk` does, but following links."""
  top = os.fsdecode(top)
  try:
    names = list_directory_v2(top)
  except errors.NotFoundError as error:
    if onerror is not None:
      onerror(error)
    return
  folders: list[str] = []
  files: list[str] = []
  for name in names:
    (folders if is_directory_v2(os.path.join(top, name)) else files).append(name)
  if topdown:
    yield top, folders, files
  for name in folders:
    yield from walk_v2(os.path.join(top, name), topdown, onerror)
  if not topdown:
    yield top, folders, files


@tf_export("io.gfile.mkdir")
def create_dir_v2(path: Path) -> None:
  """Makes a folder, unless it exists. Its parent must."""
  if not is_directory_v2(path):
    c_api.TF_FileMakeDirectory(os.fsencode(path), False)


@tf_export("io.gfile.makedirs")
def recursive_create_dir_v2(path: Path) -> None:
  """Makes a folder and its parents, unless they exist."""
  c_api.TF_FileMakeDirectory(os.fsencode(path), True)


@tf_export("io.gfile.remove")
def delete_file_v2(path: Path) -> None:
  """Deletes a file."""
  c_api.TF_FileDelete(os.fsencode(path), False)


@tf_export("io.gfile.rmtree")
def delete_recursively_v2(path: Path) -> None:
  """Deletes a folder with all that it holds. Links are deleted, not followed."""
  c_api.TF_FileDelete(os.fsencode(path), True)


def _target(path: Path, overwrite: bool) -> bytes:
  if not overwrite and file_exists_v2(path):
    raise errors.AlreadyExistsError(None, None, f"file already exists: {os.fsdecode(path)}")
  return os.fsencode(path)


@tf_export("io.gfile.copy")
def copy_v2(src: Path, dst: Path, overwrite: bool = False) -> None:
  """Copies a file. `dst` is the copy's own path, and appears only when the copy is whole."""
  c_api.TF_FileCopy(os.fsencode(src), _target(dst, overwrite))


@tf_export("io.gfile.rename")
def rename_v2(src: Path, dst: Path, overwrite: bool = False) -> None:
  """Moves a file or folder within its file system."""
  c_api.TF_FileRename(os.fsencode(src), _target(dst, overwrite))


def read_file_to_string(filename: Path, binary_mode: bool = False) -> Any:
  """Returns a whole file, as text or as bytes."""
  with FileIO(filename, "rb" if binary_mode else "r") as file:
    return file.read()


def write_string_to_file(filename: Path, file_content: str | bytes) -> None:
  """Writes a whole file."""
  with FileIO(filename, "w") as file:
    file.write(file_content)


def atomic_write_string_to_file(
  filename: Path, contents: str | bytes, overwrite: bool = True
) -> None:
  """Writes a whole file, such that no reader and no crash ever finds a part of it."""
  c_api.TF_FileWriteAtomically(_target(filename, overwrite), contents)


def filecmp(filename_a: Path, filename_b: Path) -> bool:
  """Returns whether two files hold the same bytes."""
  with FileIO(filename_a, "rb") as a, FileIO(filename_b, "rb") as b:
    while (block := a.read(1 << 20)) == b.read(1 << 20):
      if not block:
        return True
  return False


def file_crc32(filename: Path, block_size: int = 1 << 24) -> str:
  """Returns a file's CRC-32, as in "0x1c291ca3"."""
  crc = 0
  with FileIO(filename, "rb") as file:
    while block := file.read(block_size):
      crc = zlib.crc32(block, crc)
  return hex(crc)


# ---- The same functions, with the parameters' names of `tf.gfile` ----


@tf_export("gfile.Stat")
def stat(filename: Path) -> FileStatistics:
  """See `tf.io.gfile.stat`."""
  return stat_v2(filename)


@tf_export("gfile.Exists")
def file_exists(filename: Path) -> bool:
  """See `tf.io.gfile.exists`."""
  return file_exists_v2(filename)


@tf_export("gfile.IsDirectory")
def is_directory(dirname: Path) -> bool:
  """See `tf.io.gfile.isdir`."""
  return is_directory_v2(dirname)


@tf_export("gfile.ListDirectory")
def list_directory(dirname: Path) -> list[str]:
  """See `tf.io.gfile.listdir`."""
  return list_directory_v2(dirname)


@tf_export("gfile.Glob")
def get_matching_files(filename: Path | Iterable[Path]) -> list[str]:
  """See `tf.io.gfile.glob`."""
  return get_matching_files_v2(filename)


@tf_export("gfile.Walk")
def walk(top: Path, in_order: bool = True) -> _Walk:
  """See `tf.io.gfile.walk`."""
  return walk_v2(top, in_order)


@tf_export("gfile.MkDir")
def create_dir(dirname: Path) -> None:
  """See `tf.io.gfile.mkdir`."""
  create_dir_v2(dirname)


@tf_export("gfile.MakeDirs")
def recursive_create_dir(dirname: Path) -> None:
  """See `tf.io.gfile.makedirs`."""
  recursive_create_dir_v2(dirname)


@tf_export("gfile.Remove")
def delete_file(filename: Path) -> None:
  """See `tf.io.gfile.remove`."""
  delete_file_v2(filename)


@tf_export("gfile.DeleteRecursively")
def delete_recursively(dirname: Path) -> None:
  """See `tf.io.gfile.rmtree`."""
  delete_recursively_v2(dirname)


@tf_export("gfile.Copy")
def copy(oldpath: Path, newpath: Path, overwrite: bool = False) -> None:
  """See `tf.io.gfile.copy`."""
  copy_v2(oldpath, newpath, overwrite)


@tf_export("gfile.Rename")
def rename(oldname: Path, newname: Path, overwrite: bool = False) -> None:
  """See `tf.io.gfile.rename`."""
  rename_v2(oldname, newname, overwrite)
