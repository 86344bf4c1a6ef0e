"""Keras in graph mode, and the layers that all of the layer libraries share."""

from tensorflow.python.util import lazy_loader

__getattr__ = lazy_loader.submodule_getter(__name__)
