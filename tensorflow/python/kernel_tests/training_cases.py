"""Rows for the optimizers' ops. Each rule takes the gradient, then the op's other inputs."""

import dataclasses
from collections.abc import Callable

import numpy as np

from tensorflow.python.framework import ops
from tensorflow.python.framework.errors import InvalidArgumentError
from tensorflow.python.kernel_tests.op_case import (
  FLOAT_TYPES,
  Args,
  Bad,
  OpCase,
  Random,
  TestedIn,
  Typed,
  Var,
)


def shrink(x, amount):
  return np.sign(x) * np.maximum(np.abs(x) - amount, 0)


def gradient_descent(g, var, alpha):
  return [var - alpha * g]


def momentum(g, var, accum, lr, momentum, use_nesterov=False):
  accum = momentum * accum + g
  return [var - lr * (g + momentum * accum if use_nesterov else accum), accum]


def keras_momentum(g, var, accum, lr, momentum, use_nesterov=False):
  accum = momentum * accum - lr * g
  return [var + (momentum * accum - lr * g if use_nesterov else accum), accum]


def adam(g, var, m, v, power1, power2, lr, beta1, beta2, epsilon, use_nesterov=False):
  m, v = beta1 * m + (1 - beta1) * g, beta2 * v + (1 - beta2) * g**2
  ahead = beta1 * m + (1 - beta1) * g if use_nesterov else m
  return [var - lr * (1 - power2) ** 0.5 / (1 - power1) * ahead / (v**0.5 + epsilon), m, v]


def amsgrad(g, var, m, v, vhat, power1, power2, lr, beta1, beta2, epsilon):
  _, m, v = adam(g, var, m, v, power1, power2, lr, beta1, beta2, epsilon)
  vhat = np.maximum(vhat, v)
  return [var - lr * (1 - power2) ** 0.5 / (1 - power1) * m / (vhat**0.5 + epsilon), m, v, vhat]


def adamax(g, var, m, v, power1, lr, beta1, beta2, epsilon):
  m, v = beta1 * m + (1 - beta1) * g, np.maximum(beta2 * v, abs(g))
  return [var - lr / (1 - power1) * m / (v + epsilon), m, v]


def adagrad(g, var, accum, lr, update_slots=True):
  accum = accum + g**2 * update_slots
  return [var - lr * g / accum**0.5, accum]


def adagrad_da(g, var, total, squares, lr, l1, l2, step):
  total, squares = total + g, squares + g**2
  return [-lr * shrink(total, l1 * step) / (l2 * step * lr + squares**0.5), total, squares]


def adadelta(g, var, accum, updates, lr, rho, epsilon):
  accum = rho * accum + (1 - rho) * g**2
  update = g * (updates + epsilon) ** 0.5 / (accum + epsilon) ** 0.5
  return [var - lr * update, accum, rho * updates + (1 - rho) * update**2]


def rmsprop(g, var, ms, mom, lr, rho, momentum, epsilon):
  ms = rho * ms + (1 - rho) * g**2
  mom = momentum * mom + lr * g / (ms + epsilon) ** 0.5
  return [var - mom, ms, mom]


def centered_rmsprop(g, var, mg, ms, mom, lr, rho, momentum, epsilon):
  mg = rho * mg + (1 - rho) * g
  var, ms, mom = rmsprop(g, var, ms, mom, lr, rho, momentum, epsilon - mg**2)
  return [var, mg, ms, mom]


def ftrl_v2(g, var, accum, linear, lr, l1, l2, shrinkage, power):
  grown = accum + g**2
  linear = linear + g + 2 * shrinkage * var - (grown**-power - accum**-power) / lr * var
  return [-shrink(linear, l1) / (grown**-power / lr + 2 * l2), grown, linear]


def ftrl(g, var, accum, linear, lr, l1, l2, power):
  return ftrl_v2(g, var, accum, linear, lr, l1, l2, 0, power)


def proximal(g, var, alpha, l1, l2):
  return [shrink(var - alpha * g, alpha * l1) / (1 + alpha * l2)]


def proximal_adagrad(g, var, accum, lr, l1, l2):
  accum = accum + g**2
  return [*proximal(g, var, lr / accum**0.5, l1, l2), accum]


def add_sign(g, var, m, lr, alpha, decay, beta):
  m = beta * m + (1 - beta) * g
  return [var - lr * (alpha + decay * np.sign(g * m)) * g, m]


def power_sign(g, var, m, lr, logbase, decay, beta):
  m = beta * m + (1 - beta) * g
  return [var - lr * np.exp(logbase * decay * np.sign(g * m)) * g, m]


NESTEROV = ({}, {"use_nesterov": True})


@dataclasses.dataclass
class Update:
  """An optimizer's op, by the name that it has or would have on refs."""

  op: str
  rule: Callable
  variations: tuple = ({},)
  on_refs: bool = True

  def __post_init__(self):
    self.signature = ops.Graph()._signature(f"Resource{self.op}")
    self.sparse = self.op.startswith("Sparse")

  def args(self, shape, grad_shape=None, indices=(2, 0, 2), **attrs):
    def make(arg):
      if arg.name in ("grad", "delta"):
        return Random(grad_shape or ([len(indices), *shape[1:]] if self.sparse else shape))
      if arg.name in ("indices", "global_step"):
        return np.int64(indices if arg.name == "indices" else 3)
      if arg.name == "lr_power":
        return Typed(-0.25 if len(shape) % 2 else -0.5)
      if arg.type_attr:
        return Random([], 0.1, 0.7)
      return Var(Random(shape) if arg.name == "var" else Random(shape, *self.slot_range(arg.name)))

    return Args(*map(make, self.signature.inputs), **attrs)

  @staticmethod
  def slot_range(name):
    return (-0.5, 0.5) if name in ("m", "mg", "linear") else (0.5, 2)

  def samples(self):
    shapes = [[3], [3, 19], [3, 0]] if self.sparse else [[], [3, 19], [0]]
    return [self.args(shape, **attrs) for attrs in self.variations for shape in shapes] + [
      self.args([300], use_locking=True)
    ]

  def reference(self, *inputs, use_locking=False, **attrs):
    named = {arg.name: value for arg, value in zip(self.signature.inputs, inputs)}
    grad = named.pop("grad") if "grad" in named else named.pop("delta")
    steps = zip(named.pop("indices"), grad) if self.sparse else [(..., grad)]
    count = sum(not arg.type_attr and arg.name != "global_step" for arg in self.signature.inputs)
    variables, scalars = list(named.values())[:count], list(named.values())[count:]
    for row, g in steps:
      results = self.rule(g, *(variable[row] for variable in variables), *scalars, **attrs)
      for variable, result in zip(variables, results, strict=True):
        variable[row] = result
    return variables[0]

  def case(self):
    if self.sparse:
      rejects = [
        Bad(self.args([2, 4]), InvalidArgumentError, "indices[0] = 2 is not in [0, 2)"),
        Bad(self.args([3, 4], [3, 5]), ValueError, "Must have updates.shape"),
        Bad(self.args([], [3]), ValueError, "at least 1-D"),
      ]
    else:
      rejects = [Bad(self.args([3], [4]), ValueError, "do not have the same shape")]
    return OpCase(
      self.op, self.reference, self.samples(), FLOAT_TYPES, rejects=rejects, tolerance=2
    )


UPDATES = [
  Update("ApplyGradientDescent", gradient_descent),
  Update("ApplyAdam", adam, NESTEROV),
  Update("ApplyAdamWithAmsgrad", amsgrad, on_refs=False),
  Update("ApplyAdaMax", adamax),
  Update("ApplyAddSign", add_sign),
  Update("ApplyPowerSign", power_sign),
] + [
  Update(f"{form}Apply{name}", *details)
  for form in ("", "Sparse")
  for name, *details in [
    ("Momentum", momentum, NESTEROV),
    ("KerasMomentum", keras_momentum, NESTEROV, False),
    ("Adagrad", adagrad, ({}, {"update_slots": False})),
    ("AdagradDA", adagrad_da),
    ("Adadelta", adadelta),
    ("RMSProp", rmsprop),
    ("CenteredRMSProp", centered_rmsprop),
    ("Ftrl", ftrl),
    ("FtrlV2", ftrl_v2),
    ("ProximalGradientDescent", proximal),
    ("ProximalAdagrad", proximal_adagrad),
  ]
]

CASES = [
  *(update.case() for update in UPDATES if update.on_refs),
  TestedIn(
    "tensorflow/python/training/training_ops_test.py::test_resource_op",
    *(f"Resource{update.op}" for update in UPDATES),
  ),
]
