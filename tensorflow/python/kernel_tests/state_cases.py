"""Rows for the ops that make and update variables."""

import numpy as np

from tensorflow.python.framework import dtypes
from tensorflow.python.framework.errors import InvalidArgumentError, OutOfRangeError
from tensorflow.python.kernel_tests.op_case import (
  ALL_TYPES,
  FLOAT_TYPES,
  INDEX_TYPES,
  MOVED_TYPES,
  NUMBER_TYPES,
  Args,
  Bad,
  Empty,
  OpCase,
  Random,
  TestedIn,
  Typed,
  Var,
)


def replace(old, new):
  return new


def divide(old, new):
  return np.trunc(old / new) if np.asarray(old).dtype.kind in "iu" else old / new


def whole(combine):
  def reference(ref, value, **attrs):
    ref[...] = combine(ref, value)
    return ref

  return reference


def by_rows(combine):
  def reference(ref, indices, updates, **attrs):
    for at in np.ndindex(indices.shape):
      ref[indices[at]] = combine(ref[indices[at]], updates[at if updates.ndim else ()])
    return ref

  return reference


def by_coordinates(combine):
  def reference(ref, indices, updates, **attrs):
    for at in np.ndindex(indices.shape[:-1]):
      ref[tuple(indices[at])] = combine(ref[tuple(indices[at])], updates[at])
    return ref

  return reference


def count_up(ref, limit):
  before = ref.copy()
  ref += 1
  return before


def updates(*shape):
  return Random(shape, 1, 3)


def whole_case(op, combine, types):
  return OpCase(
    op,
    whole(combine),
    dtypes=types,
    samples=[Args(Var(Random(shape)), Random(shape)) for shape in ([], [0, 2], [3, 7])],
    rejects=[Bad(Args(Var(Random([2])), Random([3])), ValueError, "must be equal")],
  )


def rows_case(op, combine, types):
  return OpCase(
    op,
    by_rows(combine),
    dtypes=types,
    samples=[
      Args(Var(Random([5, 3])), [[4, 0], [4, 2]], updates(2, 2, 3)),
      Args(Var(Random([5, 3])), np.int64([1, 1, 3]), updates(), use_locking=True),
      Args(Var(Random([5])), 2, updates()),
      Args(Var(Random([5, 0])), [1], updates(1, 0)),
      Args(Var(Random([0, 3])), Empty(dtypes.int32), updates(0, 3)),
    ],
    rejects=[
      Bad(Args(Var(Random([3])), [0, 3], updates(2)), InvalidArgumentError, "indices[1] = 3"),
      Bad(Args(Var(Random([3])), [-1], updates(1)), InvalidArgumentError, "not in [0, 3)"),
      Bad(Args(Var(Random([3])), [0], updates(2)), ValueError, "Must have updates.shape"),
      Bad(Args(Var(Random([])), [0], updates()), ValueError, "at least 1-D"),
    ],
  )


def coordinates_case(op, combine, types):
  matrix = Var(Random([2, 3]))
  return OpCase(
    op,
    by_coordinates(combine),
    dtypes=types,
    samples=[
      Args(matrix, [[1, 2], [0, 0], [1, 2]], updates(3)),
      Args(matrix, np.int64([[[1]], [[0]]]), updates(2, 1, 3)),
      Args(matrix, Empty(dtypes.int32, [2, 0]), updates(2, 2, 3)),
    ],
    rejects=[
      Bad(Args(matrix, [[0, 3]], updates(1)), InvalidArgumentError, "indices[0] = [0, 3]"),
      Bad(Args(matrix, [[0, 0, 0]], updates(1)), ValueError, "must be <= params.rank"),
      Bad(Args(matrix, [[0]], updates(1, 2)), ValueError, "Must have updates.shape"),
      Bad(Args(matrix, 0, updates()), ValueError, "at least a vector"),
    ],
  )


CASES = [
  whole_case("Assign", replace, ALL_TYPES),
  whole_case("AssignAdd", np.add, NUMBER_TYPES),
  whole_case("AssignSub", np.subtract, NUMBER_TYPES),
  rows_case("ScatterUpdate", replace, MOVED_TYPES),
  rows_case("ScatterAdd", np.add, NUMBER_TYPES),
  rows_case("ScatterSub", np.subtract, NUMBER_TYPES),
  rows_case("ScatterMul", np.multiply, NUMBER_TYPES),
  rows_case("ScatterDiv", divide, NUMBER_TYPES),
  rows_case("ScatterMin", np.minimum, FLOAT_TYPES + INDEX_TYPES),
  rows_case("ScatterMax", np.maximum, FLOAT_TYPES + INDEX_TYPES),
  coordinates_case("ScatterNdUpdate", replace, MOVED_TYPES),
  coordinates_case("ScatterNdAdd", np.add, NUMBER_TYPES),
  coordinates_case("ScatterNdSub", np.subtract, NUMBER_TYPES),
  OpCase(
    "CountUpTo",
    count_up,
    dtypes=INDEX_TYPES,
    samples=[Args(Var(Typed(2)), limit=3)],
    rejects=[
      Bad(Args(Var(Typed(3)), limit=3), OutOfRangeError, "Reached limit of 3"),
      Bad(Args(Var(Typed([0])), limit=3), ValueError, "not a scalar"),
    ],
  ),
  TestedIn(
    "tensorflow/python/ops/variables_test.py",
    *[
      "Variable",
      "VariableV2",
      "IsVariableInitialized",
      "TemporaryVariable",
      "DestroyTemporaryVariable",
    ],
  ),
  TestedIn(
    "tensorflow/python/ops/resource_variable_ops_test.py",
    *["VarHandleOp", "VarIsInitializedOp", "DestroyResourceOp", "ReadVariableOp", "VariableShape"],
    *["AssignVariableOp", "AssignAddVariableOp", "AssignSubVariableOp"],
    *["ResourceCountUpTo", "ResourceGather", "ResourceGatherNd"],
    *(
      f"ResourceScatter{k}"
      for k in ["Update", "Add", "Sub", "Mul", "Div", "Min", "Max", "NdUpdate", "NdAdd", "NdSub"]
    ),
  ),
]
