"""The implementation of `tf.contrib.grid_rnn`, under the module paths that programs import."""

from tensorflow.python.util import lazy_loader

__getattr__ = lazy_loader.submodule_getter(__name__)
