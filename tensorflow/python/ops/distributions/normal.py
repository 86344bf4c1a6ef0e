"""A module path that programs import `Normal` from."""

from tensorflow.python.ops.distributions.location_scale import Normal as Normal
