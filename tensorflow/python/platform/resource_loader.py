"""Finds data files that lie beside source files."""

import os
import pathlib
import sys

from tensorflow.python.util.tf_export import tf_export

_PACKAGE = pathlib.Path(__file__).absolute().parents[2]


def _folder_of_caller() -> str:
  return os.path.dirname(sys._getframe(2).f_code.co_filename)


@tf_export("resource_loader.get_data_files_path")
def get_data_files_path() -> str:
  """Returns the folder of the source file that calls this."""
  return _folder_of_caller()


@tf_export("resource_loader.get_path_to_datafile")
def get_path_to_datafile(path: str) -> str:
  """Returns `path`, taken from the folder of the source file that calls this."""
  return os.path.join(_folder_of_caller(), path)


@tf_export("resource_loader.get_root_dir_with_all_resources")
def get_root_dir_with_all_resources() -> str:
  """Returns the caller's folder, or in a tree of Bazel's runfiles, that of its repository."""
  folder = _folder_of_caller()
  for parent in [pathlib.Path(folder), *pathlib.Path(folder).parents]:
    if parent.parent.suffix == ".runfiles":
      return str(parent)
  return folder


@tf_export("resource_loader.load_resource")
def load_resource(path: str) -> bytes:
  """Returns the bytes of a file within the `tensorflow` package."""
  return (_PACKAGE / path).read_bytes()


@tf_export("resource_loader.readahead_file_path")
def readahead_file_path(path: str, readahead: str = "128M") -> str:
  """Returns `path`: the operating system reads ahead by itself."""
  return path
