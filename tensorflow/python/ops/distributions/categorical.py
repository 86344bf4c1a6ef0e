"""A module path that programs import `Categorical` from."""

from tensorflow.python.ops.distributions.discrete import Categorical as Categorical
