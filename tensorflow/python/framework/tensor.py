"""An output of an operation."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

from tensorflow.python import pywrap_tensorflow as c_api
from tensorflow.python.framework import dtypes, errors, stacks, tensor_shape
from tensorflow.python.util.tf_export import tf_export

if TYPE_CHECKING:
  from tensorflow.python.framework.graph import Graph
  from tensorflow.python.framework.operation import Operation

# Whatever `convert_to_tensor` takes: a Tensor, a variable, an array, a number or nested lists.
TensorLike: TypeAlias = Any

_BINARY_OPERATORS = [
  "add",
  "sub",
  "mul",
  "div",
  "truediv",
  "floordiv",
  "mod",
  "and",
  "or",
  "xor",
  "pow",
  "matmul",
]
_OTHER_OPERATORS = ["lt", "le", "gt", "ge", "getitem", "invert", "neg", "abs"]


class _TensorLike:
  """The base of Tensor, IndexedSlices and SparseTensor."""


@tf_export("Tensor")
class Tensor(_TensorLike):
  """A value that an Operation will produce. It holds no data: `Session.run` computes that.

  Arithmetic, ordering and indexing operators add ops to the graph; `==` compares identity.
  """

  OVERLOADABLE_OPERATORS = frozenset(
    [f"__{name}__" for name in _BINARY_OPERATORS + _OTHER_OPERATORS]
    + [f"__r{name}__" for name in _BINARY_OPERATORS]
  )

  __array_priority__ = 100  # `array + tensor` is one op, not an array of ops.

  def __init__(self, op: "Operation", value_index: int, dtype: dtypes.DType) -> None:
    self._op = op
    self._dtype = dtype
    self._tf_output = (op._c_op, value_index)
    self._shape_val: tensor_shape.TensorShape | None = None

  @staticmethod
  def _override_operator(operator: str, func: Callable[..., Any]) -> None:
    """Defines an operator. The modules that define the ops call this."""
    if operator not in Tensor.OVERLOADABLE_OPERATORS:
      raise ValueError(f"Overriding {operator} is disallowed")
    setattr(Tensor, operator, func)

  @property
  def op(self) -> "Operation":
    """The operation that produces this tensor."""
    return self._op

  @property
  def value_index(self) -> int:
    """The position of this tensor among its operation's outputs."""
    return self._tf_output[1]

  @property
  def dtype(self) -> dtypes.DType:
    return self._dtype

  @property
  def graph(self) -> "Graph":
    return self._op._graph

  @property
  def name(self) -> str:
    """The operation's name and the output's index, as in "dense/MatMul:0"."""
    return f"{self._op.name}:{self.value_index}"

  @property
  def device(self) -> str:
    """The device that its operation asks for."""
    return self._op.device

  @property
  def shape(self) -> tensor_shape.TensorShape:
    """What is known of the shape without running the graph."""
    if self._shape_val is None:
      sizes = c_api.TF_GraphGetTensorShape(self.graph._c_graph, self._tf_output)
      self._shape_val = tensor_shape.from_sizes(sizes)
    return self._shape_val

  _shape = shape

  def get_shape(self) -> tensor_shape.TensorShape:
    """Returns `shape`."""
    return self.shape

  def set_shape(self, shape: Any) -> None:
    """Adds to what is known of the shape; raises ValueError if the two disagree."""
    try:
      c_api.TF_GraphSetTensorShape(
        self.graph._c_graph, self._tf_output, tensor_shape.to_sizes(shape)
      )
    except errors.InvalidArgumentError as error:
      raise ValueError(error.message) from None
    self._shape_val = None

  def _shape_as_list(self) -> list[int | None] | None:
    return self.shape.as_list() if self.shape else None

  def _shape_tuple(self) -> tuple[int | None, ...] | None:
    return tuple(self.shape.as_list()) if self.shape else None

  def _rank(self) -> int | None:
    return self.shape.rank

  def _as_tf_output(self) -> tuple[Any, int]:
    return self._tf_output

  def consumers(self) -> list["Operation"]:
    """Returns the operations that read this tensor, once for each input."""
    ops = self.graph._ops_by_handle
    return [ops[handle] for handle, _ in c_api.TF_OperationOutputConsumers(self._tf_output)]

  def eval(self, feed_dict: Any = None, session: Any = None) -> Any:
    """Computes this tensor in `session`, or else in the default session."""
    return stacks.run_in_session(self, feed_dict, session, "evaluate tensor")

  def __bool__(self) -> NoReturn:
    raise TypeError(
      f"Using a `tf.Tensor` as a Python `bool` is not allowed: {self.name} has no value until it "
      "is run. Use `is not None` to test whether it is defined, or tf.cond to branch on it."
    )

  def __iter__(self) -> Iterator["Tensor"]:
    raise TypeError(
      "Tensor objects are only iterable when eager execution is enabled. "
      f"To iterate over {self.name}, use tf.unstack or tf.map_fn."
    )

  def __copy__(self) -> "Tensor":
    return self

  def __str__(self) -> str:
    shape = f", shape={self.shape}" if self.shape else ""
    device = f", device={self.device}" if self.device else ""
    return f'Tensor("{self.name}"{shape}, dtype={self._dtype.name}{device})'

  def __repr__(self) -> str:
    return f"<tf.Tensor '{self.name}' shape={self.shape} dtype={self._dtype.name}>"

  if TYPE_CHECKING:
    # fmt: off
    def __add__(self, other: TensorLike) -> "Tensor": ...
    def __getitem__(self, key: Any) -> "Tensor": ...
    def __neg__(self) -> "Tensor": ...
    __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = __add__
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = __pow__ = __rpow__ = __matmul__ = __add__
    __and__ = __rand__ = __or__ = __ror__ = __xor__ = __rxor__ = __rmatmul__ = __add__
    __lt__ = __le__ = __gt__ = __ge__ = __add__
    __invert__ = __abs__ = __neg__
    # fmt: on


def is_dense_tensor_like(t: Any) -> bool:
  """Returns whether `t` is a Tensor or stands for one, as a Variable does."""
  return isinstance(t, Tensor) or isinstance(_as_graph_element(t), Tensor)


def _as_graph_element(obj: Any) -> Any:
  """Returns the Tensor or Operation that `obj` stands for, or None."""
  return obj._as_graph_element() if hasattr(obj, "_as_graph_element") else None
