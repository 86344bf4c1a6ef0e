"""The implementation of `tf.contrib.legacy_seq2seq`, under the paths that programs import."""

from tensorflow.python.util import lazy_loader

__getattr__ = lazy_loader.submodule_getter(__name__)
