"""Seeded calls of an op with empty, mismatched, negative, huge and wrongly ranked arguments.

A call starts from a row of the op table if there is one, since most arguments must fit for a kernel
to be reached at all, and otherwise from the op's declaration. Then a few of its parts are spoiled.
"""

import dataclasses
import random
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

import tensorflow as tf
from tensorflow.python.framework.op_def_library import apply_op
from tensorflow.python.framework.op_signature import Arg, OpSignature
from tensorflow.python.kernel_tests import samples
from tensorflow.python.kernel_tests.op_case import DTYPE, OpCase
from tensorflow.tools.fuzz import spoil

# What an input may be that no array can stand for.
MAKERS: dict[tf.DType, list[Callable[[], Any]]] = {
  tf.resource: [
    lambda: tf.Variable([[1.0, 2.0]], use_resource=True).handle,
    lambda: tf.FIFOQueue(2, tf.float32, [[]]).queue_ref,
    lambda: tf.PaddingFIFOQueue(2, tf.float32, [[None]]).queue_ref,
    lambda: tf.TensorArray(tf.float32, 2, dynamic_size=True).handle,
    lambda: tf.raw_ops.StackV2(max_size=2, elem_type=tf.float32),
    lambda: tf.raw_ops.MutableHashTableV2(key_dtype=tf.int64, value_dtype=tf.float32),
    lambda: tf.raw_ops.IdentityReaderV2(),
    lambda: tf.data.Dataset.range(3).make_one_shot_iterator()._iterator_resource,
  ],
  tf.variant: [
    lambda: tf.data.Dataset.range(3)._variant_tensor,
    lambda: tf.data.Dataset.from_tensors([[1.0, 2.0]])._variant_tensor,
    lambda: tf.raw_ops.OptionalNone(),
  ],
}

# What a placeholder may tell of an array's shape.
_SHAPES: dict[str, Callable[[Any], Any]] = {
  "shape": lambda array: array.shape,
  "rank": lambda array: [None] * array.ndim,
  "nothing": lambda _: None,
}


def excerpt(array: Any) -> str:
  return f"{list(np.shape(array))}:{np.ravel(array)[:8].tolist()!r:.90}"


@dataclasses.dataclass
class Input:
  arg: Arg
  dtype: tf.DType
  value: Any  # An array, or a position in `MAKERS[dtype]`.
  known: str = "value"  # While the graph is built. Otherwise it is fed, and a key of _SHAPES.


@dataclasses.dataclass
class Call:
  """An op with its arguments."""

  op: OpSignature
  inputs: list[Input]
  attrs: dict[str, Any]

  def __str__(self) -> str:
    inputs = [f"{item.arg.name}={item.dtype.name}{excerpt(item.value)}" for item in self.inputs]
    attrs = [f"{name}={value!r:.90}" for name, value in self.attrs.items()]
    known = " ".join(item.known for item in self.inputs)
    return f"{self.op.name}({', '.join(inputs + attrs)}) knowing {known}"

  def build(self) -> tuple[list[Any], dict[Any, Any]]:
    """Adds the call to the default graph. Returns what to run, in order, and the feeds."""
    feeds, groups = {}, []
    for arg in self.op.inputs:
      tensors = []
      for item in (item for item in self.inputs if item.arg.name == arg.name):
        if item.dtype in MAKERS:
          tensors.append(MAKERS[item.dtype][item.value]())
        elif arg.is_ref:
          tensors.append(tf.Variable(item.value, validate_shape=False)._ref())
        elif item.known in _SHAPES:
          tensors.append(tf.placeholder(item.dtype, _SHAPES[item.known](item.value)))
          feeds[tensors[-1]] = item.value
        else:
          tensors.append(tf.constant(item.value, item.dtype))
      groups.append(tensors if arg.is_list else tensors[0])
    apply_op(self.op.name, "call", tuple(groups), self.attrs)
    op = tf.get_default_graph().get_operations()[-1]
    runs = [op]
    if op.outputs and op.outputs[0].dtype == tf.variant and "output_types" in self.attrs:
      runs += _first_elements(op.outputs[0], self.attrs)
    return [*(variable.initializer for variable in tf.global_variables()), *runs], feeds


def _first_elements(dataset: Any, attrs: dict[str, Any]) -> list[Any]:
  form = {"output_types": attrs["output_types"], "output_shapes": attrs["output_shapes"]}
  iterator = tf.raw_ops.IteratorV2(shared_name="", container="", **form)
  take = tf.raw_ops.IteratorGetNext(iterator=iterator, **form)[0].op
  return [tf.raw_ops.MakeIterator(dataset=dataset, iterator=iterator), take, take]


class Generator:
  """Makes the calls of one op."""

  def __init__(self, op: OpSignature, rows: Sequence[OpCase], rng: random.Random) -> None:
    self._op, self._rows, self._rng = op, rows, rng
    self._inferred = {
      name for arg in op.inputs for name in (arg.type_attr, arg.number_attr, arg.type_list_attr)
    }

  def call(self) -> Call:
    rng = self._rng
    call = self._from_row() if self._rows and rng.random() < 0.9 else self._from_declaration()
    arrays = [item for item in call.inputs if item.dtype not in MAKERS]
    attrs = [attr for attr in self._op.attrs.values() if attr.name not in self._inferred]
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
      part = rng.choice([*arrays, *arrays, *attrs, None])
      if isinstance(part, Input):
        part.value = spoil.tensor(rng, part.value, part.dtype)
      elif part is not None:
        call.attrs[part.name] = spoil.attribute(rng, part, call.attrs.get(part.name, part.default))
      else:  # Empty along one axis, in every input alike.
        sizes = [size for item in arrays for size in item.value.shape]
        gone = rng.choice(sizes or [0])
        for item in arrays:
          item.value = np.resize(item.value, [size * (size != gone) for size in item.value.shape])
    choices = rng.choice([["value"], ["nothing"], ["value", *_SHAPES]])
    for item in arrays:
      item.known = rng.choice(choices)
    return call

  def _from_row(self) -> Call:
    row = self._rng.choice(self._rows)
    args, dtype = self._rng.choice(row.samples), self._rng.choice(row.dtypes)
    inputs = [
      Input(item.arg, tf.as_dtype(item.value.dtype), item.value)
      for item in samples.Sample(row.op, args, dtype).inputs
    ]
    attrs = {name: dtype if value is DTYPE else value for name, value in args.attrs.items()}
    return Call(self._op, inputs, attrs)

  def _from_declaration(self) -> Call:
    rng = self._rng
    attrs = {
      name: spoil.attribute(rng, attr, None, is_mild=True)
      for name, attr in self._op.attrs.items()
      if not attr.has_default or name in self._inferred
    }
    shape = [rng.choice([1, 2, 2]) for _ in range(rng.choice([0, 1, 1, 2, 3, 4]))]
    inputs = []
    for arg in self._op.inputs:
      one = attrs.get(arg.type_attr) or (arg.dtype and tf.as_dtype(arg.dtype))
      for dtype in attrs.get(arg.type_list_attr, [one] * attrs.get(arg.number_attr, 1)):
        if dtype in MAKERS:
          value: Any = rng.randrange(len(MAKERS[dtype]))
        else:
          value = samples.cast(np.full(rng.choice([shape, [], shape[:1]]), rng.randrange(3)), dtype)
        inputs.append(Input(arg, dtype, value))
    return Call(self._op, inputs, {k: v for k, v in attrs.items() if k not in self._inferred})
