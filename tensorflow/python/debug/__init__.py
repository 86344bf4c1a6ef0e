"""The debugger, which programs import as `tf_debug`. See docs/guide/debugging.md."""

from tensorflow.python.debug.lib.debug_data import (
  DebugDumpDir,
  DebugTensorDatum,
  has_inf_or_nan,
  load_tensor_from_event,
  load_tensor_from_event_file,
)
from tensorflow.python.debug.lib.debug_graphs import reconstruct_non_debug_graph_def
from tensorflow.python.debug.lib.debug_utils import (
  add_debug_tensor_watch,
  watch_graph,
  watch_graph_with_blacklists,
)
from tensorflow.python.debug.wrappers.dumping_wrapper import DumpingDebugWrapperSession
from tensorflow.python.debug.wrappers.framework import WatchOptions
from tensorflow.python.debug.wrappers.grpc_wrapper import (
  GrpcDebugWrapperSession,
  TensorBoardDebugWrapperSession,
)
from tensorflow.python.debug.wrappers.hooks import (
  DumpingDebugHook,
  GrpcDebugHook,
  LocalCLIDebugHook,
  TensorBoardDebugHook,
)
from tensorflow.python.debug.wrappers.local_cli_wrapper import LocalCLIDebugWrapperSession

__all__ = [
  "DebugDumpDir",
  "DebugTensorDatum",
  "DumpingDebugHook",
  "DumpingDebugWrapperSession",
  "GrpcDebugHook",
  "GrpcDebugWrapperSession",
  "LocalCLIDebugHook",
  "LocalCLIDebugWrapperSession",
  "TensorBoardDebugHook",
  "TensorBoardDebugWrapperSession",
  "WatchOptions",
  "add_debug_tensor_watch",
  "has_inf_or_nan",
  "load_tensor_from_event",
  "load_tensor_from_event_file",
  "reconstruct_non_debug_graph_def",
  "watch_graph",
  "watch_graph_with_blacklists",
]
