"""The declarations of all ops."""

from typing import Any

from tensorflow.core.framework import op_def_pb2
from tensorflow.python import pywrap_tensorflow as c_api


def get_registered_ops() -> dict[str, Any]:
  """Returns each op's OpDef, by name."""
  op_list = op_def_pb2.OpList.FromString(c_api.TF_GetAllOpList())
  return {op_def.name: op_def for op_def in op_list.op}
