"""A package for each plugin that has settings."""

from tensorflow.contrib.tensorboard.plugins import projector as projector
