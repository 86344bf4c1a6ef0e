"""Differentiation, under the module path that programs import it from."""

from tensorflow.python.ops.custom_gradient import custom_gradient
from tensorflow.python.ops.gradients_impl import gradients, hessians
from tensorflow.python.ops.gradients_util import AggregationMethod, UnconnectedGradients

__all__ = ["AggregationMethod", "UnconnectedGradients", "custom_gradient", "gradients", "hessians"]
