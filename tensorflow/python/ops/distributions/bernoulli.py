"""A module path that programs import `Bernoulli` from."""

from tensorflow.python.ops.distributions.discrete import Bernoulli as Bernoulli
