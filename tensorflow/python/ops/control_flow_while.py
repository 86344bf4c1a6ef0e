"""`while_loop`."""

from collections.abc import Callable, Sequence
from typing import Any

from tensorflow.python.framework import constant_op, ops
from tensorflow.python.framework.ops import IndexedSlices, Tensor, TensorLike
from tensorflow.python.framework.sparse_tensor import SparseTensor
from tensorflow.python.framework.tensor_shape import TensorShape
from tensorflow.python.ops import control_flow_context as contexts
from tensorflow.python.ops import math_ops
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export


@tf_export("while_loop")
def while_loop(
  cond: Callable[..., Any],
  body: Callable[..., Any],
  loop_vars: Sequence[Any],
  shape_invariants: Any = None,
  parallel_iterations: int = 10,
  back_prop: bool = True,
  swap_memory: bool = False,
  name: str | None = None,
  maximum_iterations: TensorLike = None,
  return_same_structure: bool = False,
) -> Any:
  """Repeats `loop_vars = body(*loop_vars)` while `cond(*loop_vars)`, and returns the last values.

  >>> tf.while_loop(lambda i, x: i < 3, lambda i, x: (i + 1, x * 2), [0, 1])[1].eval()
  8

  Args:
    cond: Returns a boolean scalar. Like `body`, it is called once, now.
    body: Returns the next values, with the structure and types of `loop_vars`.
    loop_vars: A list or tuple of tensors, sparse values and TensorArrays, nested in any way.
    shape_invariants: For each variable, a shape that it has in every iteration; by default, the
      shape that it starts with. For IndexedSlices, that of the values.
    parallel_iterations: How many iterations may be under way at once.
    back_prop: Whether gradients flow through the loop.
    swap_memory: Whether values kept for the gradient may move from an accelerator to the host.
    name: The name scope.
    maximum_iterations: An integer scalar that also ends the loop.
    return_same_structure: Whether a lone result stays in its list, instead of being unpacked.
  """
  for label, function in ("cond", cond), ("body", body):
    if not callable(function):
      raise TypeError(f"{label} must be callable, but it is {function!r}.")
  if parallel_iterations < 1:
    raise TypeError(f"parallel_iterations must be a positive integer, not {parallel_iterations}.")
  if not nest.is_nested(loop_vars):
    raise TypeError(f"loop_vars must be a list or tuple, not {loop_vars!r}")
  if not nest.flatten(loop_vars):
    raise ValueError("No loop variables provided")

  with ops.name_scope(name, "while", nest.flatten(loop_vars, expand_composites=True)):
    start = nest.map_structure(ops.convert_to_tensor_or_indexed_slices, list(loop_vars))
    loop = contexts.Loop(parallel_iterations, back_prop, swap_memory)
    variables = [loop.add_variable(*pair) for pair in _with_shapes(start, shape_invariants)]
    if maximum_iterations is not None:
      limit = _iteration_limit(maximum_iterations)
      counter = loop.add_variable(constant_op.constant(0, limit.dtype.base_dtype), TensorShape([]))

    with contexts.inside(loop):
      pred = cond(*nest.pack_sequence_as(start, [v.merged for v in variables], True))
      if maximum_iterations is not None:
        pred = math_ops.logical_and(counter.merged < limit, pred)
      loop.set_condition(pred)
      result = _as_arguments(
        body(*nest.pack_sequence_as(start, [v.value for v in variables], True)), start
      )
      result = nest.pack_sequence_as(
        result, list(map(_convert_like, nest.flatten(result), nest.flatten(start)))
      )
      nest.assert_same_structure(start, list(result), expand_composites=True)
      for variable, tensor in zip(variables, nest.flatten(result, expand_composites=True)):
        _check_fits(variable, tensor)
        loop.close(variable, tensor)
      if maximum_iterations is not None:
        loop.close(counter, counter.value + 1)

    final = nest.pack_sequence_as(result, [v.final for v in variables], expand_composites=True)
    if maximum_iterations is not None:
      return final[0] if len(final) == 1 else final
    return final[0] if len(variables) == 1 and not return_same_structure else final


def _iteration_limit(value: TensorLike) -> Tensor:
  limit = ops.convert_to_tensor(value, name="maximum_iterations")
  if limit.shape.rank not in (0, None):
    raise ValueError(f"maximum_iterations must be a scalar, saw shape: {limit.shape}")
  return limit


def _with_shapes(start: list[Any], invariants: Any) -> list[tuple[Tensor, TensorShape]]:
  """Returns each tensor in `start`, with the shape that it must keep."""
  values = nest.flatten(start)
  if invariants is None:
    shapes: list[TensorShape | None] = [None] * len(values)
  else:
    listed = list(invariants) if isinstance(invariants, list | tuple) else [invariants]
    shapes = [TensorShape(shape) for shape in nest.flatten_up_to(start, listed, check_types=False)]
  pairs = []
  for value, shape in zip(values, shapes):
    parts = nest.flatten(value, expand_composites=True)
    for part, invariant in zip(parts, _part_shapes(value, shape)):
      if not _is_within(part.shape, invariant):
        raise ValueError(
          f"The shape invariant specified for {part.name} is not compatible with the initial shape "
          f"of the loop variable. It enters the loop with shape {part.shape}, but the specified "
          f"shape invariant is {invariant}."
        )
      pairs.append((part, invariant))
  return pairs


def _part_shapes(value: Any, declared: TensorShape | None) -> list[TensorShape]:
  if isinstance(value, SparseTensor):
    rank = value.dense_shape.shape
    return [TensorShape([None]).concatenate(rank), TensorShape([None]), rank]
  if declared is not None and isinstance(value, IndexedSlices):
    return [declared, declared[:1], TensorShape([declared.rank])]
  if declared is not None and isinstance(value, Tensor):
    return [declared]
  return [part.shape for part in nest.flatten(value, expand_composites=True)]


def _is_within(shape: TensorShape, invariant: TensorShape) -> bool:
  """Returns whether every tensor of `shape` also has the shape `invariant`."""
  if invariant.rank is None:
    return True
  return shape.rank == invariant.rank and all(
    fixed in (None, size) for size, fixed in zip(shape.as_list(), invariant.as_list())
  )


def _as_arguments(result: Any, start: list[Any]) -> Sequence[Any]:
  """Returns the body's result as one value for each argument. A lone one may come bare."""
  if not isinstance(result, list | tuple):
    result = [result]
  elif len(start) == 1 and nest.is_nested(start[0]):
    try:
      nest.assert_same_structure(start[0], result)
      result = [result]
    except (TypeError, ValueError):
      pass  # It is not bare.
  nest.assert_same_structure(start, list(result))
  return result


def _convert_like(value: Any, model: Any) -> Any:
  if isinstance(value, nest.Composite) and not isinstance(model, Tensor):
    return value
  return ops.convert_to_tensor(value, preferred_dtype=model.dtype.base_dtype)


def _check_fits(variable: contexts.LoopVariable, result: Tensor) -> None:
  name, merged = variable.initial.name, variable.merged
  if result.dtype.base_dtype != merged.dtype:
    raise TypeError(
      f"Input tensor '{name}' enters the loop with type {merged.dtype.name}, but has type "
      f"{result.dtype.base_dtype.name} after one iteration."
    )
  if not _is_within(result.shape, merged.shape):
    raise ValueError(
      f"Input tensor '{name}' enters the loop with shape {merged.shape}, but has shape "
      f"{result.shape} after one iteration. To allow the shape to vary across iterations, use the "
      "`shape_invariants` argument of tf.while_loop to specify a less-specific shape."
    )
