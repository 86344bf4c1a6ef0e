"""The base of optimizers."""

from collections.abc import Iterable, Sequence
from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import GraphKeys, IndexedSlices, Operation, Tensor
from tensorflow.python.ops import (
  array_ops,
  control_flow_ops,
  gradients_impl,
  math_ops,
  state_ops,
)
from tensorflow.python.ops.resource_variable_ops import is_resource_variable
from tensorflow.python.ops.variables import Variable
from tensorflow.python.training import slot_creator
from tensorflow.python.training.tracking import base as trackable
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export


def _deduplicate_indexed_slices(values: Tensor, indices: Tensor) -> tuple[Tensor, Tensor]:
  """Returns values and indices in which the rows with the same index have been added up."""
  unique, positions = array_ops.unique(indices)
  return math_ops.unsorted_segment_sum(values, positions, array_ops.shape(unique)[0]), unique


@tf_export("train.Optimizer")
class Optimizer(trackable.Trackable):
  """Adds the operations that train variables.

      step = tf.train.AdamOptimizer(1e-3).minimize(loss)

  To change the gradients on the way, call `compute_gradients` and then `apply_gradients`.

  A subclass defines `_apply_dense` and `_apply_sparse`, the same with the prefix `_resource` for
  resource variables, and as needed `_create_slots`, `_prepare` and `_finish`.
  """

  # When a gradient may be used: at once, when its op has all of its own, or when all are done.
  GATE_NONE = 0
  GATE_OP = 1
  GATE_GRAPH = 2

  def __init__(self, use_locking: bool, name: str) -> None:
    if not name:
      raise ValueError("Must specify the optimizer name")
    self._use_locking = use_locking
    self._name = name
    self._slots: dict[str, dict[Any, Variable]] = {}  # By slot name, then by variable.
    self._non_slot_dict: dict[tuple[str, ops.Graph], Variable] = {}

  def get_name(self) -> str:
    return self._name

  def minimize(
    self,
    loss: Tensor,
    global_step: Variable | None = None,
    var_list: Any = None,
    gate_gradients: int = GATE_OP,
    aggregation_method: Any = None,
    colocate_gradients_with_ops: bool = False,
    name: str | None = None,
    grad_loss: Tensor | None = None,
  ) -> Operation:
    """Returns one training step: `compute_gradients`, then `apply_gradients`."""
    grads_and_vars = self.compute_gradients(
      loss,
      var_list=var_list,
      gate_gradients=gate_gradients,
      aggregation_method=aggregation_method,
      colocate_gradients_with_ops=colocate_gradients_with_ops,
      grad_loss=grad_loss,
    )
    if all(grad is None for grad, _ in grads_and_vars):
      raise ValueError(
        "No gradients provided for any variable, check your graph for ops that do not support "
        f"gradients, between variables {[str(var) for _, var in grads_and_vars]} and loss {loss}."
      )
    return self.apply_gradients(grads_and_vars, global_step=global_step, name=name)

  def compute_gradients(
    self,
    loss: Any,
    var_list: Any = None,
    gate_gradients: int = GATE_OP,
    aggregation_method: Any = None,
    colocate_gradients_with_ops: bool = False,
    grad_loss: Tensor | None = None,
  ) -> list[tuple[Any, Any]]:
    """Returns (gradient, variable) pairs, with None where `loss` does not depend on the variable.

    Args:
      loss: A tensor, or a function without arguments that returns one.
      var_list: The variables; by default, the trainable ones.
      gate_gradients: GATE_NONE, GATE_OP or GATE_GRAPH.
      aggregation_method: See `tf.gradients`.
      colocate_gradients_with_ops: See `tf.gradients`.
      grad_loss: The gradient with respect to `loss`; by default, ones.
    """
    if gate_gradients not in (self.GATE_NONE, self.GATE_OP, self.GATE_GRAPH):
      raise ValueError(
        "gate_gradients must be one of: Optimizer.GATE_NONE, Optimizer.GATE_OP, "
        f"Optimizer.GATE_GRAPH. Not {gate_gradients}"
      )
    loss = loss() if callable(loss) else loss
    self._assert_valid_dtypes([loss] if grad_loss is None else [loss, grad_loss])
    if var_list is None:
      var_list = loss.graph.get_collection(GraphKeys.TRAINABLE_VARIABLES)
      var_list += loss.graph.get_collection(GraphKeys.TRAINABLE_RESOURCE_VARIABLES)
    var_list = nest.flatten(var_list)
    if not var_list:
      raise ValueError("No variables to optimize.")
    for var in var_list:
      if not isinstance(var, Variable | Tensor):
        raise TypeError(f"Trying to optimize unsupported type: {var!r} is not a tf.Variable")
    grads = gradients_impl.gradients(
      loss,
      var_list,
      grad_ys=grad_loss,
      gate_gradients=gate_gradients == self.GATE_OP,
      aggregation_method=aggregation_method,
      colocate_gradients_with_ops=colocate_gradients_with_ops,
    )
    if gate_gradients == self.GATE_GRAPH:
      grads = control_flow_ops.tuple(grads)
    self._assert_valid_dtypes(var for grad, var in zip(grads, var_list) if grad is not None)
    return list(zip(grads, var_list))

  def apply_gradients(
    self,
    grads_and_vars: Iterable[tuple[Any, Any]],
    global_step: Variable | None = None,
    name: str | None = None,
  ) -> Operation:
    """Returns an operation that updates the variables, and then adds one to `global_step`."""
    grads_and_vars = list(grads_and_vars)
    if not grads_and_vars:
      raise ValueError("No variables provided.")
    given = [(grad, var) for grad, var in grads_and_vars if grad is not None]
    if not given:
      names = [str(var) for _, var in grads_and_vars]
      raise ValueError(f"No gradients provided for any variable: {names}.")
    graph = ops._get_graph_from_inputs(var for _, var in given)
    with graph.as_default():
      given = [(self._as_gradient(grad), var) for grad, var in given]
      with ops.init_scope():
        self._create_slots([var for _, var in given])
      with ops.name_scope(name, self._name) as scope:
        self._prepare()
        updates = []
        for grad, var in given:
          with ops.name_scope(f"update_{var.op.name}"), ops.colocate_with(var):
            updates.append(self._update(grad, var))
        if global_step is None:
          step = self._finish(updates, scope)
        else:
          with ops.control_dependencies([self._finish(updates, "update")]):
            with ops.colocate_with(global_step):
              step = state_ops.assign_add(global_step, 1, name=scope)
    step = step.op if isinstance(step, Tensor) else step
    graph.add_to_collection(GraphKeys.TRAIN_OP, step)
    return step

  @staticmethod
  def _as_gradient(grad: Any) -> Tensor | IndexedSlices:
    try:
      return ops.convert_to_tensor_or_indexed_slices(grad)
    except TypeError:
      raise TypeError(
        f"Gradient must be convertible to a Tensor or IndexedSlices, or None: {grad!r}"
      ) from None

  def _update(self, grad: Tensor | IndexedSlices, var: Any) -> Any:
    if not isinstance(var, Variable):
      raise NotImplementedError(f"Trying to update a Tensor, which is not a tf.Variable: {var}")
    on_resource = is_resource_variable(var)
    if not isinstance(grad, IndexedSlices):
      update = (self._resource_apply_dense if on_resource else self._apply_dense)(grad, var)
    elif var.constraint is not None:
      raise RuntimeError(f"Cannot use a constraint function on a sparse variable: {var.name}")
    elif on_resource:
      update = self._resource_apply_sparse_duplicate_indices(grad.values, var, grad.indices)
    else:
      update = self._apply_sparse_duplicate_indices(grad, var)
    if var.constraint is None:
      return update
    with ops.control_dependencies([update]):
      return var.assign(var.constraint(var.read_value()))

  # ---- State ----

  def get_slot(self, var: Any, name: str) -> Any:
    """Returns the variable that this optimizer keeps for `var` under `name`, or None."""
    return self._slots.get(name, {}).get(var)

  def get_slot_names(self) -> list[str]:
    """Returns the names that `get_slot` takes, once gradients have been applied."""
    return sorted(self._slots)

  def variables(self) -> list[Variable]:
    """Returns the variables that this optimizer has added to the default graph, by name."""
    slots = [slot for by_variable in self._slots.values() for slot in by_variable.values()]
    graph = ops.get_default_graph()
    own = [var for var in [*self._non_slot_variables(), *slots] if var.graph is graph]
    return sorted(own, key=lambda var: var.name)

  def _slot_dict(self, slot_name: str) -> dict[Any, Variable]:
    return self._slots.setdefault(slot_name, {})

  def _get_or_make_slot(self, var: Any, val: Tensor, slot_name: str, op_name: str) -> Variable:
    return self._get_or_make_slot_with_initializer(var, val, None, None, slot_name, op_name)

  def _get_or_make_slot_with_initializer(
    self, var: Any, initializer: Any, shape: Any, dtype: Any, slot_name: str, op_name: str
  ) -> Variable:
    slots = self._slot_dict(slot_name)
    if var not in slots:
      slots[var] = slot_creator.create_slot_with_initializer(
        var, initializer, shape, dtype, op_name
      )
    return slots[var]

  def _zeros_slot(self, var: Any, slot_name: str, op_name: str) -> Variable:
    slots = self._slot_dict(slot_name)
    if var not in slots:
      slots[var] = slot_creator.create_zeros_slot(var, op_name)
    return slots[var]

  def _create_non_slot_variable(self, initial_value: Any, name: str, colocate_with: Any) -> Any:
    """Returns a variable of which this optimizer has one per graph."""
    key = name, colocate_with.graph
    if key not in self._non_slot_dict:
      with ops.colocate_with(colocate_with):
        self._non_slot_dict[key] = Variable(
          initial_value, False, name=name, use_resource=is_resource_variable(colocate_with)
        )
    return self._non_slot_dict[key]

  def _get_non_slot_variable(self, name: str, graph: ops.Graph | None = None) -> Any:
    return self._non_slot_dict.get((name, graph or ops.get_default_graph()))

  def _non_slot_variables(self) -> Iterable[Variable]:
    return self._non_slot_dict.values()

  @property
  def _checkpoint_dependencies(self) -> list[trackable.TrackableReference]:
    graph = ops.get_default_graph()
    own = {name: var for (name, home), var in self._non_slot_dict.items() if home is graph}
    edges = [trackable.TrackableReference(name, own[name]) for name in sorted(own)]
    return super()._checkpoint_dependencies + edges

  # ---- For subclasses ----

  def _valid_dtypes(self) -> set[dtypes.DType]:
    return {dtypes.float16, dtypes.bfloat16, dtypes.float32, dtypes.float64}

  def _assert_valid_dtypes(self, tensors: Iterable[Any]) -> None:
    for tensor in tensors:
      if tensor.dtype.base_dtype not in self._valid_dtypes():
        expected = sorted(self._valid_dtypes(), key=lambda dtype: dtype.name)
        raise ValueError(
          f"Invalid type {tensor.dtype.base_dtype!r} for {tensor.name}, expected: {expected}."
        )

  def _call_if_callable(self, param: Any) -> Any:
    return param() if callable(param) else param

  def _create_slots(self, var_list: Sequence[Any]) -> None:
    """Makes the slots of the variables that are about to be updated."""

  def _prepare(self) -> None:
    """Adds what the updates of all variables share."""

  def _apply_dense(self, grad: Tensor, var: Any) -> Any:
    raise NotImplementedError(f"{self._name} does not define _apply_dense")

  def _resource_apply_dense(self, grad: Tensor, var: Any) -> Any:
    raise NotImplementedError(f"{self._name} does not define _resource_apply_dense")

  def _apply_sparse(self, grad: IndexedSlices, var: Any) -> Any:
    """Applies a gradient in which no index is repeated."""
    raise NotImplementedError(f"{self._name} does not define _apply_sparse")

  def _resource_apply_sparse(self, grad: Tensor, var: Any, indices: Tensor) -> Any:
    raise NotImplementedError(f"{self._name} does not define _resource_apply_sparse")

  def _apply_sparse_duplicate_indices(self, grad: IndexedSlices, var: Any) -> Any:
    """Applies any sparse gradient. An optimizer that is linear in it can skip the summing."""
    values, indices = _deduplicate_indexed_slices(grad.values, grad.indices)
    return self._apply_sparse(IndexedSlices(values, indices, grad.dense_shape), var)

  def _resource_apply_sparse_duplicate_indices(
    self, grad: Tensor, var: Any, indices: Tensor
  ) -> Any:
    values, indices = _deduplicate_indexed_slices(grad, indices)
    return self._resource_apply_sparse(values, var, indices)

  def _finish(self, update_ops: list[Any], name_scope: str) -> Any:
    """Returns the operation that completes a step."""
    return control_flow_ops.group(*update_ops, name=name_scope)
