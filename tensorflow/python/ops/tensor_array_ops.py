"""A list of tensors that a loop can fill."""

import copy
import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

from tensorflow.python.framework import dtypes, ops, tensor_util
from tensorflow.python.framework.ops import Operation, Tensor, TensorLike
from tensorflow.python.framework.tensor_shape import TensorShape
from tensorflow.python.ops import array_ops, gen_data_flow_ops, math_ops
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export


@dataclasses.dataclass
class _Facts:
  """What the writes so far have shown. All versions of an array share it."""

  element_shape: TensorShape
  awaits_device: bool


@tf_export("TensorArray")
class TensorArray(nest.Composite):
  """A list of tensors, each written once, that lasts for one run.

  A write returns a new TensorArray. Use that from then on: its `flow`, a dummy scalar, is what puts
  later operations after the write, and what carries gradients.

  Args:
    dtype: The elements' type.
    size: An int32 scalar: the number of elements.
    dynamic_size: Whether a write past the end grows the array. By default, no.
    clear_after_read: Whether reading an element frees it. By default, yes.
    tensor_array_name: What errors call the array.
    handle: With `flow`, an existing array to use, instead of the four arguments above.
    flow: See `handle`.
    infer_shape: Whether all elements have one shape, which is then learnt from the writes.
    element_shape: What is known of the elements' shape.
    colocate_with_first_write_call: Whether the array lives on the device of the first value that
      is written, instead of the current one.
    name: The name scope.
  """

  def __init__(
    self,
    dtype: Any,
    size: TensorLike = None,
    dynamic_size: bool | None = None,
    clear_after_read: bool | None = None,
    tensor_array_name: str | None = None,
    handle: Tensor | None = None,
    flow: Tensor | None = None,
    infer_shape: bool = True,
    element_shape: Any = None,
    colocate_with_first_write_call: bool = True,
    name: str | None = None,
  ) -> None:
    self._dtype = dtypes.as_dtype(dtype).base_dtype
    self._dynamic_size = bool(dynamic_size)
    self._infer_shape = infer_shape
    is_new = handle is None
    self._facts = _Facts(TensorShape(element_shape), is_new and colocate_with_first_write_call)
    if handle is not None:
      if any(x is not None for x in (size, dynamic_size, clear_after_read, tensor_array_name)):
        raise ValueError(
          "Cannot provide both a handle and size, dynamic_size, clear_after_read or "
          "tensor_array_name at the same time"
        )
      if flow is None:
        raise ValueError("flow must not be None if handle is not None.")
      self._handle, self._flow = handle, flow
      return
    if size is None:
      raise ValueError("Size must be provided if handle is not provided")

    def create(name: str) -> Any:
      clears = clear_after_read is None or clear_after_read
      options = self.element_shape, self._dynamic_size, clears, infer_shape, tensor_array_name
      return gen_data_flow_ops.tensor_array_v3(size, self._dtype, *options, name=name)

    with ops.name_scope(name, "TensorArray", [size]) as scope:
      if colocate_with_first_write_call:
        with ops.colocate_with(None, ignore_existing=True):
          self._handle, self._flow = create(scope)
      else:
        self._handle, self._flow = create(scope)

  @property
  def dtype(self) -> dtypes.DType:
    return self._dtype

  @property
  def handle(self) -> Tensor:
    return self._handle

  @property
  def flow(self) -> Tensor:
    return self._flow

  @property
  def dynamic_size(self) -> bool:
    return self._dynamic_size

  @property
  def element_shape(self) -> TensorShape:
    return self._facts.element_shape

  def _to_components(self) -> Sequence[Tensor]:
    return [self._flow]

  def _with_components(self, components: Sequence[Tensor]) -> "TensorArray":
    later = copy.copy(self)
    (later._flow,) = components
    return later

  def _apply(self, op: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Calls an op that takes the handle first, on the array's device."""
    graph = ops._get_graph_from_inputs([self._handle])
    with graph.as_default(), graph.colocate_with(self._handle, ignore_existing=True):
      return op(self._handle, *args, **kwargs)

  def _accept(self, value: TensorLike, element_shape: Callable[[TensorShape], Any]) -> Tensor:
    """Converts a value that is about to be written, and learns from it."""
    value = ops.convert_to_tensor(value, name="value", preferred_dtype=self._dtype)
    if self._infer_shape:
      shape = element_shape(value.shape)
      if not shape.is_compatible_with(self.element_shape):
        raise ValueError(
          f"Inconsistent shapes: saw {shape} but expected {self.element_shape} "
          "(and infer_shape=True)"
        )
      self._facts.element_shape = self.element_shape.merge_with(shape)
    if self._facts.awaits_device:
      self._facts.awaits_device = False
      self._handle.op._set_device(value.device)
    return value

  def identity(self) -> "TensorArray":
    """Returns the same array, after the enclosing control dependencies."""
    return self._with_components([array_ops.identity(self._flow)])

  def grad(self, source: str, flow: Tensor | None = None, name: str | None = None) -> "TensorArray":
    """Returns the array of this one's gradients for `source`. Writes to it add up."""
    flow = self._flow if flow is None else flow
    handle, flow = self._apply(gen_data_flow_ops.tensor_array_grad_v3, flow, source, name=name)
    return TensorArray(
      self._dtype,
      handle=handle,
      flow=flow,
      infer_shape=self._infer_shape,
      element_shape=self.element_shape,
    )

  def size(self, name: str | None = None) -> Tensor:
    """Returns the number of elements."""
    return self._apply(gen_data_flow_ops.tensor_array_size_v3, self._flow, name=name)

  def read(self, index: TensorLike, name: str | None = None) -> Tensor:
    """Returns an element. One that was never written is zeros, if its shape is known."""
    read = gen_data_flow_ops.tensor_array_read_v3
    value = self._apply(read, index, self._flow, self._dtype, name=name)
    value.set_shape(self.element_shape)
    return value

  def write(self, index: TensorLike, value: TensorLike, name: str | None = None) -> "TensorArray":
    """Sets an element."""
    with ops.name_scope(name, "TensorArrayWrite", [self._handle, index, value]):
      value = self._accept(value, lambda shape: shape)
      flow = self._apply(gen_data_flow_ops.tensor_array_write_v3, index, value, self._flow)
    return self._with_components([flow])

  def gather(self, indices: TensorLike, name: str | None = None) -> Tensor:
    """Returns the elements at `indices`, stacked."""
    gather = gen_data_flow_ops.tensor_array_gather_v3
    value = self._apply(gather, indices, self._flow, self._dtype, self.element_shape, name=name)
    value.set_shape(TensorShape([None]).concatenate(self.element_shape))
    return value

  def scatter(
    self, indices: TensorLike, value: TensorLike, name: str | None = None
  ) -> "TensorArray":
    """Sets the element `indices[i]` to `value[i]`."""
    with ops.name_scope(name, "TensorArrayScatter", [self._handle, indices, value]):
      value = self._accept(value, lambda shape: shape[1:])
      flow = self._apply(gen_data_flow_ops.tensor_array_scatter_v3, indices, value, self._flow)
    return self._with_components([flow])

  def stack(self, name: str | None = None) -> Tensor:
    """Returns all elements, stacked."""
    with ops.name_scope(name, "TensorArrayStack", [self._handle]):
      return self.gather(math_ops.range(self.size()))

  def unstack(self, value: TensorLike, name: str | None = None) -> "TensorArray":
    """Sets the element `i` to `value[i]`."""
    with ops.name_scope(name, "TensorArrayUnstack", [self._handle, value]):
      value = ops.convert_to_tensor(value, name="value", preferred_dtype=self._dtype)
      return self.scatter(math_ops.range(array_ops.shape(value)[0]), value)

  def concat(self, name: str | None = None) -> Tensor:
    """Returns all elements, joined along their first axis."""
    concat, row_shape = gen_data_flow_ops.tensor_array_concat_v3, self.element_shape[1:]
    value, _ = self._apply(concat, self._flow, self._dtype, row_shape, name=name)
    value.set_shape(TensorShape([None]).concatenate(row_shape))
    return value

  def split(self, value: TensorLike, lengths: TensorLike, name: str | None = None) -> "TensorArray":
    """Sets the element `i` to the next `lengths[i]` rows of `value`."""
    with ops.name_scope(name, "TensorArraySplit", [self._handle, value, lengths]):
      lengths = math_ops.cast(lengths, dtypes.int64)
      known = tensor_util.constant_value(lengths)
      distinct = set() if known is None else set(known.flat)
      rows = TensorShape([distinct.pop() if len(distinct) == 1 else None])
      value = self._accept(value, lambda shape: rows.concatenate(shape[1:]))
      flow = self._apply(gen_data_flow_ops.tensor_array_split_v3, value, lengths, self._flow)
    return self._with_components([flow])

  def close(self, name: str | None = None) -> Operation:
    """Returns an operation that frees the array."""
    return self._apply(gen_data_flow_ops.tensor_array_close_v3, name=name)
