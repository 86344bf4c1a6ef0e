"""`tf.layers`: the standard layers, with variables that come from variable scopes."""

from tensorflow.python.util import lazy_loader

__getattr__ = lazy_loader.submodule_getter(__name__)
