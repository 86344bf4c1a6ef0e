"""Where a variable lies within a larger, partitioned one."""

from collections.abc import Sequence
from typing import Any

from tensorflow.python.framework import ops


class SaveSliceInfo:
  """Says that a variable is the block at `var_offset` of the variable `full_name`."""

  def __init__(
    self,
    full_name: str = "",
    full_shape: Sequence[int] = (),
    var_offset: Sequence[int] = (),
    var_shape: Sequence[int] = (),
    save_slice_info_def: Any = None,
    import_scope: str | None = None,
  ) -> None:
    if (proto := save_slice_info_def) is not None:
      full_name = ops.prepend_name_scope(proto.full_name, import_scope)
      full_shape, var_offset, var_shape = proto.full_shape, proto.var_offset, proto.var_shape
    self.full_name = full_name
    self.full_shape = list(full_shape)
    self.var_offset = list(var_offset)
    self.var_shape = list(var_shape)

  @property
  def spec(self) -> str:
    """The form that checkpoint ops take: "5 2 3,2:0,2" is rows 3 and 4 of a 5 x 2 matrix."""
    extents = (f"{offset},{size}" for offset, size in zip(self.var_offset, self.var_shape))
    return " ".join([*map(str, self.full_shape), ":".join(extents)])

  def to_proto(self, export_scope: str | None = None) -> Any:
    """Returns a SaveSliceInfoDef, or None if the variable is outside `export_scope`."""
    from tensorflow.core.framework import variable_pb2

    if export_scope and not self.full_name.startswith(export_scope):
      return None
    return variable_pb2.SaveSliceInfoDef(
      full_name=ops.strip_name_scope(self.full_name, export_scope),
      full_shape=self.full_shape,
      var_offset=self.var_offset,
      var_shape=self.var_shape,
    )
