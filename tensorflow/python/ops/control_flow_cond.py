"""`cond`, and the many-way choices that are built from it."""

import collections
import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Operation, Tensor, TensorLike
from tensorflow.python.ops import array_ops, logging_ops, math_ops
from tensorflow.python.ops import control_flow_context as contexts
from tensorflow.python.ops import control_flow_primitives as primitives
from tensorflow.python.ops.tensor_array_ops import TensorArray
from tensorflow.python.util import nest
from tensorflow.python.util.deprecation import deprecated_argument_lookup
from tensorflow.python.util.tf_export import tf_export

Action = Callable[[], Any]


@tf_export("cond")
def cond(
  pred: TensorLike,
  true_fn: Action | None = None,
  false_fn: Action | None = None,
  strict: bool = False,
  name: str | None = None,
  fn1: Action | None = None,
  fn2: Action | None = None,
) -> Any:
  """Returns `true_fn()` if `pred` is true when the graph runs, and otherwise `false_fn()`.

  Both functions are called once, now. Only the operations that they make are conditional: one that
  was made outside runs whichever branch uses it.

  Args:
    pred: A boolean scalar.
    true_fn: Returns tensors, sparse values, TensorArrays or operations, nested in any way.
    false_fn: Returns the same structure and types.
    strict: Whether a list or tuple of one result stays so, instead of being unpacked.
    name: The name scope.
    fn1: An older spelling of `true_fn`.
    fn2: An older spelling of `false_fn`.
  """
  true_fn = _checked("true_fn", deprecated_argument_lookup("true_fn", true_fn, "fn1", fn1))
  false_fn = _checked("false_fn", deprecated_argument_lookup("false_fn", false_fn, "fn2", fn2))
  if isinstance(pred, bool):
    raise TypeError("pred must not be a Python bool")
  with ops.name_scope(name, "cond", [pred]):
    choice = contexts.Cond(ops.convert_to_tensor(pred, name="pred"))
    if_true = _build_branch(choice.branches[True], true_fn, "true_fn", strict)
    if_false = _build_branch(choice.branches[False], false_fn, "false_fn", strict)
    try:
      nest.assert_same_structure(if_true, if_false)
    except (TypeError, ValueError) as error:
      raise type(error)(f"Incompatible return values of true_fn and false_fn: {error}") from None
    if not nest.flatten(if_true):
      raise ValueError("true_fn and false_fn must return at least one result.")
    return nest.map_structure(lambda yes, no: join(choice, no, yes), if_true, if_false)


def _checked(name: str, function: Any) -> Action:
  if not callable(function):
    raise TypeError(f"{name} must be callable, but it is {function!r}.")
  return function


def _build_branch(branch: contexts.Branch, function: Action, name: str, strict: bool) -> Any:
  def convert(value: Any) -> Any:
    if isinstance(value, Operation):
      return primitives.with_dependencies([value], branch.pivot.outputs[0])
    return ops.convert_to_tensor_or_indexed_slices(value)

  with contexts.inside(branch):
    result = function()
    if result is None:
      raise ValueError(f"{name} must have a return value.")
    if not strict and type(result) in (list, tuple) and len(result) == 1:
      (result,) = result
    return nest.map_structure(convert, result)


def join(choice: contexts.Cond, if_false: Any, if_true: Any) -> Any:
  """Merges a tensor, sparse value or TensorArray from each branch."""
  if if_true.dtype.base_dtype != if_false.dtype.base_dtype:
    raise ValueError(
      "Outputs of true_fn and false_fn must have the same type: "
      f"{if_true.dtype.base_dtype.name}, {if_false.dtype.base_dtype.name}"
    )
  if_false, if_true = primitives.in_one_form([if_false, if_true])
  merged = primitives.map_components(choice.merge, if_false, if_true)
  if isinstance(merged, TensorArray) and if_false.handle is not if_true.handle:
    return TensorArray(
      merged.dtype,
      handle=choice.merge(if_false.handle, if_true.handle),
      flow=merged.flow,
      element_shape=if_false.element_shape.most_specific_compatible_shape(if_true.element_shape),
    )
  return merged


@tf_export("case")
def case(
  pred_fn_pairs: Any,
  default: Action | None = None,
  exclusive: bool = False,
  strict: bool = False,
  name: str = "case",
) -> Any:
  """Returns the result of the first function whose predicate is true.

  Args:
    pred_fn_pairs: Pairs of a boolean scalar and a function, or a dict of them. A plain dict is
      taken in the order of its predicates' names.
    default: What to call if no predicate is true; if None, the last function.
    exclusive: Whether it is an error for several predicates to be true, or for none to be without
      a `default`.
    strict: As for `cond`.
    name: The name scope.
  """
  pairs = _case_pairs(pred_fn_pairs)
  predicates = [pred for pred, _ in pairs]
  with ops.name_scope(name, "case", predicates):
    checks = [_assert_exclusive(predicates, default is None)] if exclusive else []
    action = pairs.pop()[1] if default is None else _checked("default", default)
    for pred, function in reversed(pairs):
      action = functools.partial(cond, pred, function, action, strict)
    with ops.control_dependencies(checks):
      return action()


def _case_pairs(given: Any) -> list[tuple[Tensor, Action]]:
  if not isinstance(given, list | tuple | dict):
    raise TypeError(f"pred_fn_pairs must be a list, tuple, or dict, not {given!r}")
  pairs = list(given.items() if isinstance(given, dict) else given)
  if not pairs:
    raise ValueError("pred_fn_pairs must hold at least one pair")
  for pair in pairs:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
      raise TypeError(f"Each entry in pred_fn_pairs must be a 2-tuple, not {pair!r}")
    if getattr(pair[0], "dtype", None) is None or pair[0].dtype.base_dtype != dtypes.bool:
      raise TypeError(f"pred must be a Tensor of type bool, got: {pair[0]!r}")
    _checked(f"The function for {pair[0].name}", pair[1])
  if isinstance(given, dict) and not isinstance(given, collections.OrderedDict):
    pairs.sort(key=lambda pair: pair[0].name)
  return pairs


def _assert_exclusive(predicates: list[Tensor], needs_one: bool) -> Operation:
  stacked = array_ops.stack(predicates)
  count = math_ops.reduce_sum(math_ops.cast(stacked, dtypes.int32))
  names = ", ".join(pred.name for pred in predicates)
  problem = "more than 1 conditions" + (", or none," if needs_one else "")
  message = f"Input error: exclusive=True: {problem} ({names}) evaluated as True:"
  holds = math_ops.equal(count, 1) if needs_one else count <= 1
  return logging_ops.Assert(holds, [message, stacked], summarize=len(predicates))


@tf_export("switch_case")
def switch_case(
  branch_index: Tensor, branch_fns: Any, default: Action | None = None, name: str = "switch_case"
) -> Any:
  """Returns the result of the function with the number `branch_index`.

  Args:
    branch_index: An integer scalar.
    branch_fns: A list of functions, or a dict or pairs that number them from 0.
    default: What to call if there is no such number; if None, the last function.
    name: The name scope.
  """
  if not isinstance(branch_index, Tensor) or not branch_index.dtype.is_integer:
    raise TypeError(f"branch_index must be an integer Tensor, got {branch_index!r}")
  actions = _numbered(branch_fns)
  otherwise = actions.pop() if default is None else default
  with ops.name_scope(name, "switch_case", [branch_index]):
    pairs = [(math_ops.equal(branch_index, i), action) for i, action in enumerate(actions)]
    return case(pairs, otherwise, strict=True) if pairs else otherwise()


def _numbered(given: Mapping[int, Action] | Sequence[Any]) -> list[Action]:
  if not given:
    raise ValueError("Must provide at least one item in branch_fns")
  pairs = list(given.items() if isinstance(given, Mapping) else given)
  if all(map(callable, pairs)):
    return pairs
  numbers = sorted(number for number, _ in pairs)
  if numbers != list(range(len(pairs))):
    raise ValueError(
      f"branch indices (keys) must form contiguous range of [0 to {len(pairs)}) but found {numbers}"
    )
  return [dict(pairs)[number] for number in numbers]
