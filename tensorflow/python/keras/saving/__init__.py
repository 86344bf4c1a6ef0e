"""Models and their weights in files."""

from tensorflow.python.util import lazy_loader

__getattr__ = lazy_loader.submodule_getter(__name__)
