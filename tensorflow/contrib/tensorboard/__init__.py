"""Settings for TensorBoard's plugins."""

from tensorflow.contrib.tensorboard import plugins as plugins
