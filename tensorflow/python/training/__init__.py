"""Optimizers, and what else a training loop needs."""

from tensorflow.python.util import lazy_loader

__getattr__ = lazy_loader.submodule_getter(__name__)
