"""Checkpoints that follow the links between objects, not the names of variables."""

from tensorflow.python.util import lazy_loader

__getattr__ = lazy_loader.submodule_getter(__name__)
