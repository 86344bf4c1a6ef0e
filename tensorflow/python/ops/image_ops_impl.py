"""The functions of `tf.image` that are written in Python."""
# ruff: noqa: F403

from tensorflow.python.ops.image_boxes import *
from tensorflow.python.ops.image_colors import *
from tensorflow.python.ops.image_files import *
from tensorflow.python.ops.image_geometry import *
from tensorflow.python.ops.image_glimpses import *
from tensorflow.python.ops.image_measures import *
from tensorflow.python.ops.image_resizes import *
