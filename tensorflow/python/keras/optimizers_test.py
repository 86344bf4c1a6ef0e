"""Keras's optimizers."""

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.keras import optimizers as inner

backend, optimizers = tf.keras.backend, tf.keras.optimizers


@pytest.mark.parametrize("is_sparse", [False, True])
@pytest.mark.parametrize(
  ("name", "options", "step"),
  [
    ("SGD", {}, 2),
    ("SGD", {"clipvalue": 0.5}, 0.5),
    ("SGD", {"momentum": 0.5, "nesterov": True}, 3),
    ("RMSprop", {}, 0.1**-0.5),
    ("RMSprop", {"momentum": 0.5, "centered": True}, 2 / 0.36**0.5),
    ("Adam", {}, 1),
    ("Adam", {"amsgrad": True}, 1),
    ("Adamax", {}, 1),
    ("Nadam", {}, 1.0564),
    ("Adagrad", {}, 2 / 4.1**0.5),
    ("Adadelta", {}, 2 * (1e-7 / 0.2) ** 0.5),
    ("Ftrl", {}, 2 / 4.1**0.5),
  ],
)
def test_the_first_step_of_a_copy(name, options, step, is_sparse):
  original = getattr(optimizers, name)(lr=0.1, **options)
  optimizer = optimizers.get(optimizers.serialize(original))
  table = backend.variable([0.0, 0.0])
  loss = tf.reduce_sum(tf.gather(table, [0, 0]) if is_sparse else table * [2.0, 0.0])
  if is_sparse and "clipvalue" in options:
    step *= 2  # Each use of the row is clipped.
  update = optimizer.minimize(loss, [table])
  backend.get_session().run(update)
  np.testing.assert_allclose(backend.get_value(table), [-0.1 * step, 0], 1e-3)
  assert backend.get_value(optimizer.iterations) == 1


def test_hyperparameters_are_variables_that_attributes_assign():
  optimizer = optimizers.Adam()
  variable = optimizer.lr
  optimizer.learning_rate = 0.5
  assert (variable.name, backend.get_value(variable)) == ("Adam/learning_rate:0", 0.5)
  with pytest.raises(TypeError, match="momentum"):
    optimizers.Adam(momentum=0.9)
  with pytest.raises(ValueError, match="Unknown optimizer: adamm"):
    optimizers.get("adamm")


def test_the_inner_module_has_the_arguments_of_keras_2_2():
  assert inner.Adadelta().get_config()["learning_rate"] == 1
  assert inner.Adagrad(learning_rate=0.5).get_config()["learning_rate"] == 0.5
  config = inner.SGD(0.5, 0.25, 0.125, True).get_config()
  assert (config["momentum"], config["decay"], config["nesterov"]) == (0.25, 0.125, True)


@pytest.mark.parametrize(
  ("name", "options"), [("SGD", {"decay": 0.5}), ("Nadam", {"schedule_decay": 0.5})]
)
def test_a_subclass_of_an_inner_optimizer_survives_its_config(name, options):
  class Mine(getattr(inner, name)):
    pass

  copy = Mine.from_config(Mine(0.25, **options).get_config())
  assert type(copy) is Mine
  assert (copy.get_config()["learning_rate"], copy.get_config()["decay"]) == (0.25, 0.5)
