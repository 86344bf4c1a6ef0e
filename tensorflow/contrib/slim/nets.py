"""Image classifiers, whose variables have the names of the published checkpoints."""

# ruff: noqa: F401
from tensorflow.contrib.slim.python.slim.nets import (
  alexnet,
  cifarnet,
  inception,
  inception_resnet_v2,
  inception_v1,
  inception_v2,
  inception_v3,
  inception_v4,
  lenet,
  overfeat,
  resnet_utils,
  resnet_v1,
  resnet_v2,
  vgg,
)
