"""Programs that put something in a resource and take it out again."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

import tensorflow as tf
from tensorflow.python.framework.op_def_library import apply_op
from tensorflow.python.ops import data_flow_ops

_RAW = tf.raw_ops
_ROWS = np.ones([3, 2], np.float32)
_BOTH_WAYS = "Adadelta Adagrad AdagradDA CenteredRMSProp Ftrl FtrlV2 KerasMomentum Momentum RMSProp"
_BOTH_WAYS += " ProximalAdagrad ProximalGradientDescent"
_DENSE_ONLY = "AdaMax Adam AdamWithAmsgrad AddSign GradientDescent PowerSign"
_UPDATES = [
  *[f"ResourceApply{name}" for name in f"{_BOTH_WAYS} {_DENSE_ONLY}".split()],
  *[f"ResourceSparseApply{name}" for name in _BOTH_WAYS.split()],
  *[f"ResourceScatter{name}" for name in ("Add", "Div", "Max", "Min", "Mul", "Sub", "Update")],
  *[f"ResourceScatterNd{name}" for name in ("Add", "Sub", "Update")],
  *[f"Assign{name}VariableOp" for name in ("", "Add", "Sub")],
]


def _variable(value: Any = _ROWS) -> Any:
  return tf.Variable(value, use_resource=True)


def _add_misfits() -> None:
  """Adds handles for an edit to put in the place of the right ones."""
  _variable(_ROWS[:1])
  _variable(_ROWS.astype(np.int8))
  _RAW.VarHandleOp(dtype=tf.float32, shape=None, shared_name="unset")


def _update(op: str) -> list[Any]:
  _add_misfits()
  values = dict.fromkeys(["delta", "grad", "updates", "value"], _ROWS)
  indices = [[2], [0], [1]] if "Nd" in op else [2, 0, 1]
  others = values | {"global_step": 1, "indices": indices, "lr_power": -0.5}
  inputs = [
    _variable().handle if arg.dtype == tf.resource.as_datatype_enum else others.get(arg.name, 0.5)
    for arg in tf.get_default_graph()._signature(op).inputs
  ]
  return [apply_op(op, None, tuple(inputs), {})]


def _variables() -> list[Any]:
  _add_misfits()
  variable = _variable()
  temporary = _RAW.TemporaryVariable(shape=[3, 2], dtype=tf.float32, var_name="t")
  return [
    variable.sparse_read([2, 0]),
    variable[1:, ::-1].assign(_ROWS[1:]),
    _variable(0).count_up_to(2),
    _RAW.DestroyTemporaryVariable(ref=tf.assign(temporary, _ROWS), var_name="t"),
  ]


def _versioned(version: str) -> Callable[..., Any]:
  return lambda name, **arguments: getattr(_RAW, name + version)(**arguments)


def _queue(version: str, kind: str, shape: list[int | None]) -> list[Any]:
  op, types = _versioned(version), [tf.int64, tf.float32]
  leading = 1 if kind == "PriorityQueue" else 0  # Its priority is implied.
  queue = op(kind, component_types=types[leading:], shapes=[[], shape][leading:], capacity=9)
  return [
    op("QueueEnqueue", handle=queue, components=[np.int64(1), _ROWS[0]]),
    op("QueueEnqueueMany", handle=queue, components=[np.arange(3), _ROWS]),
    op("QueueDequeue", handle=queue, component_types=types),
    op("QueueDequeueMany", handle=queue, n=2, component_types=types),
    op("QueueClose", handle=queue),
    op("QueueDequeueUpTo", handle=queue, n=2, component_types=types),
    [op("QueueSize", handle=queue), op("QueueIsClosed", handle=queue)],
  ]


def _table(version: str, kind: str, values: np.ndarray, **attrs: Any) -> list[Any]:
  op, keys = _versioned(version), np.arange(1, 4)
  table = op(kind, key_dtype=tf.int64, value_dtype=tf.float32, **attrs)
  fills = ["InitializeTable"] if kind == "HashTable" else ["LookupTableImport", "LookupTableInsert"]
  return [
    *[op(fill, table_handle=table, keys=keys, values=values) for fill in fills],
    op("LookupTableFind", table_handle=table, keys=keys + 1, default_value=values[0]),
    op("LookupTableExport", table_handle=table, Tkeys=tf.int64, Tvalues=tf.float32),
    op("LookupTableSize", table_handle=table),
  ]


def _accumulators() -> list[Any]:
  dense = tf.ConditionalAccumulator(tf.float32, [3, 2])
  sparse = tf.SparseConditionalAccumulator(tf.float32, [4, 2])
  return [
    dense.set_global_step(0),
    *[dense.apply_grad(_ROWS), sparse.apply_grad([3, 0, 1], _ROWS, [4, 2])],
    *[dense.apply_grad(_ROWS), sparse.apply_grad([2], _ROWS[:1])],
    dense.num_accumulated(),
    [dense.take_grad(1), sparse.take_grad(1)],
  ]


def _barrier() -> list[Any]:
  barrier = data_flow_ops.Barrier([tf.float32] * 2, [[2]] * 2)
  return [
    *[barrier.insert_many(i, ["a", "b", "c"], _ROWS) for i in range(2)],
    [barrier.ready_size(), barrier.incomplete_size()],
    barrier.take_many(2),
    barrier.close(),
  ]


def _stage() -> list[Any]:
  area = data_flow_ops.StagingArea([tf.float32] * 2, capacity=2)
  return [area.put([_ROWS, 1.0]), area.peek(0), area.get()]


def _map_stage(ordered: bool) -> list[Any]:
  area = data_flow_ops.MapStagingArea([tf.float32] * 2, ordered=ordered)
  keys = [tf.constant(key, tf.int64) for key in range(2)]
  puts = [area.put(key, [_ROWS, 1.0], [0, 1]) for key in keys]
  return [*puts, area.peek(keys[0], [1]), area.get(keys[0], [0, 1]), area.get()]


def _tensor_arrays() -> list[Any]:
  written = tf.TensorArray(tf.float32, 1, dynamic_size=True, infer_shape=False).write(0, _ROWS[0])
  rows = tf.constant(_ROWS)
  gathered = tf.TensorArray(tf.float32, 3).scatter([2, 0, 1], rows).gather([1, 0])
  joined = tf.TensorArray(tf.float32, 2, infer_shape=False).split(rows, [1, 2]).concat()
  stack = _RAW.StackV2(max_size=2, elem_type=tf.float32)
  with tf.control_dependencies([_RAW.StackPushV2(handle=stack, elem=rows)]):
    popped = _RAW.StackPopV2(handle=stack, elem_type=tf.float32)
  return [written.read(0), popped, *tf.gradients(gathered, rows), *tf.gradients(joined, rows)]


PROGRAMS: list[Callable[[], list[Any]]] = [
  *[_accumulators, _barrier, _stage, _tensor_arrays, _variables],
  *[functools.partial(_map_stage, ordered) for ordered in (False, True)],
  *[functools.partial(_update, op) for op in _UPDATES],
]
for _version in ("", "V2"):
  PROGRAMS += [
    functools.partial(_queue, _version, "FIFOQueue", [2]),
    functools.partial(_queue, _version, "PaddingFIFOQueue", [None]),
    functools.partial(_queue, _version, "PriorityQueue", [2]),
    functools.partial(_queue, _version, "RandomShuffleQueue", [2]),
    functools.partial(_table, _version, "HashTable", _ROWS[:, 0]),
    functools.partial(_table, _version, "MutableHashTable", _ROWS[:, 0]),
    functools.partial(_table, _version, "MutableHashTableOfTensors", _ROWS, value_shape=[2]),
  ]
