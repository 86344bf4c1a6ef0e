"""Minimizing a graph's loss with an optimizer that works on NumPy vectors."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import array_ops, gradients_impl, state_ops, variables
from tensorflow.python.platform import tf_logging as logging


class ExternalOptimizerInterface:
  """Presents the variables as one vector to `_minimize`, which a subclass defines.

  Args:
    loss: A scalar.
    var_list: The variables; by default, the trainable ones.
    equalities: Scalars to keep at zero.
    inequalities: Scalars to keep at zero or above.
    var_to_bounds: For any variables, a (low, high) pair of values that broadcast to its shape.
    **optimizer_kwargs: For the external optimizer.
  """

  def __init__(
    self,
    loss: Tensor,
    var_list: Any = None,
    equalities: Sequence[Tensor] | None = None,
    inequalities: Sequence[Tensor] | None = None,
    var_to_bounds: Mapping[Any, Any] | None = None,
    **optimizer_kwargs: Any,
  ) -> None:
    self.optimizer_kwargs = optimizer_kwargs
    self._vars = variables.trainable_variables() if var_list is None else list(var_list)
    self._loss = loss
    self._equalities = list(equalities or ())
    self._inequalities = list(inequalities or ())
    self._gradients = {y: self._gradient(y) for y in [loss, *self._equalities, *self._inequalities]}
    self._inputs = [array_ops.placeholder(var.dtype.base_dtype) for var in self._vars]
    self._assignments = [state_ops.assign(*pair) for pair in zip(self._vars, self._inputs)]
    self._packed_bounds = None
    if var_to_bounds is not None:
      pairs = [var_to_bounds.get(var, (-np.inf, np.inf)) for var in self._vars]
      self._packed_bounds = list(zip(*(self._pack(side) for side in zip(*pairs))))

  def _gradient(self, y: Tensor) -> list[Tensor]:
    return [
      array_ops.zeros_like(var) if grad is None else ops.convert_to_tensor(grad)
      for grad, var in zip(gradients_impl.gradients(y, self._vars), self._vars)
    ]

  def _pack(self, values: Sequence[Any]) -> np.ndarray:
    parts = [np.broadcast_to(x, var.shape.as_list()).ravel() for x, var in zip(values, self._vars)]
    return np.concatenate(parts).astype(np.float64)

  def minimize(
    self,
    session: Any = None,
    feed_dict: Any = None,
    fetches: Sequence[Any] | None = None,
    step_callback: Callable[..., Any] | None = None,
    loss_callback: Callable[..., Any] | None = None,
    **run_kwargs: Any,
  ) -> None:
    """Runs the whole optimization, and leaves its result in the variables.

    `step_callback` gets the vector after each step. `loss_callback` gets the values of `fetches`
    whenever the loss is computed.
    """
    run = functools.partial((session or ops.get_default_session()).run, **run_kwargs)
    ends = np.cumsum([var.shape.num_elements() for var in self._vars])

    def assign(vector: np.ndarray) -> None:
      parts = zip(self._inputs, self._vars, np.split(vector, ends[:-1]))
      run(self._assignments, {feed: x.reshape(var.shape.as_list()) for feed, var, x in parts})

    def evaluate(y: Tensor, vector: np.ndarray) -> tuple[Any, np.ndarray]:
      assign(vector)
      extras = list(fetches or ()) if y is self._loss else []
      value, gradient, extras = run([y, self._gradients[y], extras], feed_dict)
      if y is self._loss and loss_callback:
        loss_callback(*extras)
      return value, self._pack(gradient)

    def functions(ys: list[Tensor], part: int) -> list[Callable[..., Any]]:
      return [lambda vector, y=y: evaluate(y, vector)[part] for y in ys]

    result = self._minimize(
      initial_val=self._pack(run(self._vars)),
      loss_grad_func=functools.partial(evaluate, self._loss),
      equality_funcs=functions(self._equalities, 0),
      equality_grad_funcs=functions(self._equalities, 1),
      inequality_funcs=functions(self._inequalities, 0),
      inequality_grad_funcs=functions(self._inequalities, 1),
      packed_bounds=self._packed_bounds,
      step_callback=step_callback or (lambda vector: None),
      optimizer_kwargs=self.optimizer_kwargs,
    )
    assign(result)

  def _minimize(
    self,
    initial_val: np.ndarray,
    loss_grad_func: Any,
    equality_funcs: Any,
    equality_grad_funcs: Any,
    inequality_funcs: Any,
    inequality_grad_funcs: Any,
    packed_bounds: Any,
    step_callback: Any,
    optimizer_kwargs: dict[str, Any],
  ) -> np.ndarray:
    """Returns the best vector."""
    raise NotImplementedError("To use ExternalOptimizerInterface, subclass it and define _minimize")


class ScipyOptimizerInterface(ExternalOptimizerInterface):
  """Uses `scipy.optimize.minimize`, by default with the method "L-BFGS-B". It needs SciPy."""

  def _minimize(
    self,
    initial_val: np.ndarray,
    loss_grad_func: Any,
    equality_funcs: Any,
    equality_grad_funcs: Any,
    inequality_funcs: Any,
    inequality_grad_funcs: Any,
    packed_bounds: Any,
    step_callback: Any,
    optimizer_kwargs: dict[str, Any],
  ) -> np.ndarray:
    import scipy.optimize

    kinds = {
      "eq": zip(equality_funcs, equality_grad_funcs),
      "ineq": zip(inequality_funcs, inequality_grad_funcs),
    }
    constraints = [
      {"type": kind, "fun": f, "jac": df} for kind, pairs in kinds.items() for f, df in pairs
    ]
    own = {
      "jac": True,
      "callback": step_callback,
      "constraints": constraints,
      "bounds": packed_bounds,
    }
    if clashes := sorted(own.keys() & optimizer_kwargs.keys()):
      raise ValueError(f"Optimizer keyword args {clashes} are set automatically.")
    result = scipy.optimize.minimize(
      loss_grad_func, initial_val, **own, **{"method": "L-BFGS-B", **optimizer_kwargs}
    )
    logging.info("Optimization ended at a loss of %f: %s", result.fun, result.message)
    return result.x
