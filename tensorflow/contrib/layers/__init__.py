"""Layers as functions, with initializers, regularizers, summaries and feature columns."""

from tensorflow.contrib.layers.python.layers import *  # noqa: F403
