"""Headrace: TensorFlow 1.x graph mode.

Each public name is imported from its module under `tensorflow.python` when it is first used.
"""

from tensorflow.python.util import namespaces as _namespaces

_namespaces.install(globals())
