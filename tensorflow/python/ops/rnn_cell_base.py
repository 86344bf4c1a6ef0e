"""What an RNN cell is."""

from collections.abc import Callable
from typing import Any, NamedTuple

from tensorflow.python.framework import dtypes, ops, tensor_shape, tensor_util
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.layers import base
from tensorflow.python.ops import array_ops, variable_scope, variables
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export


@tf_export("nn.rnn_cell.LSTMStateTuple")
class LSTMStateTuple(NamedTuple):
  """An LSTM's state: its memory `c`, and its output `h`."""

  c: Any
  h: Any

  @property
  def dtype(self) -> dtypes.DType:
    if self.c.dtype != self.h.dtype:
      raise TypeError(f"Inconsistent internal state: {self.c.dtype} vs {self.h.dtype}")
    return self.c.dtype


def assert_like_rnncell(cell_name: str, cell: Any) -> None:
  """Raises TypeError unless `cell` has a cell's interface, whatever its class."""

  def has(name: str) -> bool:
    return hasattr(type(cell), name) or hasattr(cell, name)

  faults = [f"'{name}' is missing" for name in ("output_size", "state_size") if not has(name)]
  if not (has("zero_state") or has("get_initial_state")):
    faults.append("either 'zero_state' or 'get_initial_state' method is required")
  if not callable(cell):
    faults.append("is not callable")
  if faults:
    raise TypeError(f"The argument {cell_name!r} ({cell}) is not an RNNCell: {', '.join(faults)}.")


def static_shape(batch_size: Any, size: Any) -> tensor_shape.TensorShape:
  """Returns what is known of `[batch_size] + size`. Either may be a tensor."""
  if tensor_util.is_tensor(batch_size):
    batch_size = tensor_util.constant_value(batch_size)
    batch_size = None if batch_size is None else batch_size.item()
  if tensor_util.is_tensor(size):
    size = tensor_util.constant_value_as_shape(array_ops.reshape(size, [-1]))
  batch = tensor_shape.as_shape([None] if batch_size is None else batch_size)
  return batch.concatenate(tensor_shape.as_shape(size))


def _concat(prefix: Any, suffix: Any) -> Any:
  """Returns the shape `[prefix] + suffix`, from numbers, TensorShapes and tensors."""
  parts = [
    part if tensor_util.is_tensor(part) else tensor_shape.as_shape(part).as_list()
    for part in (prefix, suffix)
  ]
  if any(isinstance(part, list) and None in part for part in parts):
    raise ValueError(f"Provided a prefix or suffix of None: {prefix} and {suffix}")
  if all(isinstance(part, list) for part in parts):
    return parts[0] + parts[1]
  return array_ops.concat(
    [
      ops.convert_to_tensor(part, dtypes.int32)
      if isinstance(part, list)
      else array_ops.reshape(part, [-1])
      for part in parts
    ],
    0,
  )


def _zero_state_tensors(state_size: Any, batch_size: Any, dtype: Any) -> Any:
  """Returns a batch of zeros for each size in the structure `state_size`."""

  def zeros(size: Any) -> Tensor:
    result = array_ops.zeros(_concat(batch_size, size), dtype)
    result.set_shape(static_shape(batch_size, size))
    return result

  return nest.map_structure(zeros, state_size)


def input_depth(shape: Any) -> int:
  """Returns the size of the last axis of a cell's inputs, which its weights depend on."""
  depth = tensor_shape.as_shape(shape)[-1].value
  if depth is None:
    raise ValueError(f"Expected inputs.shape[-1] to be known, saw shape: {shape}")
  return depth


class _OptionalConstructor(base.Layer):
  """Many cells override `__call__` and call no base constructor, yet sit inside other layers."""

  def __new__(cls, *args: Any, **kwargs: Any) -> Any:
    cell = super().__new__(cls)
    cell._init_state(trainable=True)
    return cell


@tf_export("nn.rnn_cell.RNNCell")
class RNNCell(_OptionalConstructor):
  """One time step: `output, new_state = cell(inputs, state)`, each with a leading batch axis.

  A subclass defines `call` and the properties `state_size` and `output_size`. A size is a number, a
  TensorShape, or a structure of them. `call` may use `tf.get_variable`: the first call makes the
  variables, in the cell's own scope, and later calls share them.
  """

  def __init__(
    self, trainable: bool = True, name: Any = None, dtype: Any = None, **kwargs: Any
  ) -> None:
    super().__init__(trainable=trainable, name=name, dtype=dtype, **kwargs)

  _is_tf_rnn_cell = True  # Keras passes such a cell a lone state as it is, not in a list.

  @property
  def state_size(self) -> Any:
    raise NotImplementedError(f"{type(self).__name__} must define `state_size`")

  @property
  def output_size(self) -> Any:
    raise NotImplementedError(f"{type(self).__name__} must define `output_size`")

  def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:  # type: ignore[override]
    """Returns the output and the new state. In the first call, `scope` can name the scope."""
    outer = variable_scope.get_variable_scope() if scope is None else scope
    with variable_scope.variable_scope(
      outer, custom_getter=self._get_and_own, auxiliary_name_scope=scope is not None
    ) as owning:
      return super().__call__(inputs, state, scope=None if scope is None else owning)

  def _get_and_own(self, getter: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    variable = getter(*args, **kwargs)
    for part in variable if isinstance(variable, variables.PartitionedVariable) else [variable]:
      if isinstance(part, variables.Variable):  # Another getter may have returned a tensor.
        self._own(part, part.trainable)
    return variable

  def zero_state(self, batch_size: Any, dtype: Any) -> Any:
    """Returns a state of zeros."""
    with ops.name_scope(f"{type(self).__name__}ZeroState", values=[batch_size]):
      return _zero_state_tensors(self.state_size, batch_size, dtype)

  def get_initial_state(self, inputs: Any = None, batch_size: Any = None, dtype: Any = None) -> Any:
    """Returns `zero_state`, for the batch size and type of `inputs` if they are given."""
    if inputs is not None:
      inputs = ops.convert_to_tensor(inputs, name="inputs")
      if not inputs.shape[:1].is_compatible_with(static_shape(batch_size, [])):
        raise ValueError(
          "batch size from input tensor is different from the input param: "
          f"{inputs.shape[0]} and {batch_size}"
        )
      if dtype is not None and inputs.dtype != dtype:
        raise ValueError(
          f"dtype from input tensor is different from the input param: {inputs.dtype} and {dtype}"
        )
      batch_size, dtype = inputs.shape[0].value or array_ops.shape(inputs)[0], inputs.dtype
    if batch_size is None or dtype is None:
      raise ValueError(
        "batch_size and dtype cannot be None while constructing initial state: "
        f"batch_size={batch_size}, dtype={dtype}"
      )
    return self.zero_state(batch_size, dtype)


class LayerRNNCell(RNNCell):
  """A cell that makes its variables in `build`, with `add_weight`, as any other layer does."""

  def __call__(self, inputs: Any, state: Any, scope: Any = None, *args: Any, **kwargs: Any) -> Any:  # type: ignore[override]
    return base.Layer.__call__(self, inputs, state, *args, scope=scope, **kwargs)


class UnitsMixin:
  """The sizes of a cell whose state and output are both `_num_units` wide."""

  _num_units: Any

  @property
  def state_size(self) -> Any:
    return self._num_units

  @property
  def output_size(self) -> Any:
    return self._num_units


class LSTMSizesMixin:
  """The sizes of a cell whose state is a memory and an output, which may be a projection."""

  _num_units: Any
  _num_proj: Any = None
  _state_is_tuple = True

  @property
  def state_size(self) -> Any:
    sizes = LSTMStateTuple(self._num_units, self.output_size)
    return sizes if self._state_is_tuple else sum(sizes)

  @property
  def output_size(self) -> Any:
    return self._num_proj or self._num_units

  def _split_state(self, state: Any) -> Any:
    if self._state_is_tuple:
      return state
    return array_ops.split(state, [self._num_units, self.output_size], axis=1)

  def _join_state(self, c: Tensor, h: Tensor) -> Any:
    return LSTMStateTuple(c, h) if self._state_is_tuple else array_ops.concat([c, h], 1)
