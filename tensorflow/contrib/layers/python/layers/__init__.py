"""Layers, initializers, regularizers, summaries and feature columns."""

# ruff: noqa: F401, F403
from tensorflow.contrib.layers.python.layers import utils
from tensorflow.contrib.layers.python.layers.divisive import *
from tensorflow.contrib.layers.python.layers.embedding_ops import *
from tensorflow.contrib.layers.python.layers.encoders import *
from tensorflow.contrib.layers.python.layers.feature_column import *
from tensorflow.contrib.layers.python.layers.feature_column_ops import *
from tensorflow.contrib.layers.python.layers.initializers import *
from tensorflow.contrib.layers.python.layers.layers import repeat, stack
from tensorflow.contrib.layers.python.layers.legacy import *
from tensorflow.contrib.layers.python.layers.normalization import *
from tensorflow.contrib.layers.python.layers.optimizers import *
from tensorflow.contrib.layers.python.layers.regularizers import *
from tensorflow.contrib.layers.python.layers.rev_block_lib import *
from tensorflow.contrib.layers.python.layers.summaries import *
from tensorflow.contrib.layers.python.layers.unweighted import *
from tensorflow.contrib.layers.python.layers.weighted import *
