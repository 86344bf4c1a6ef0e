"""`tf.gfile`, under the module path that many programs import it from."""

from tensorflow.python.lib.io import file_io, file_object
from tensorflow.python.lib.io.handles import Path
from tensorflow.python.util.tf_export import tf_export


@tf_export("gfile.GFile", "gfile.Open", "gfile.FastGFile", "io.gfile.GFile")
class GFile(file_object.FileIO):
  """Like Python's `open`, for any registered file system. Failures are those of `tf.errors`."""

  def __init__(self, name: Path, mode: str = "r") -> None:
    super().__init__(name, mode)


FastGFile = Open = GFile
Copy = file_io.copy
DeleteRecursively = file_io.delete_recursively
Exists = file_io.file_exists
Glob = file_io.get_matching_files
IsDirectory = file_io.is_directory
ListDirectory = file_io.list_directory
MakeDirs = file_io.recursive_create_dir
MkDir = file_io.create_dir
Remove = file_io.delete_file
Rename = file_io.rename
Stat = file_io.stat
Walk = file_io.walk
