"""All feature columns, under the module path that programs import them from."""

# ruff: noqa: F403
from tensorflow.python.feature_column.base import *
from tensorflow.python.feature_column.categorical import *
from tensorflow.python.feature_column.derived import *
from tensorflow.python.feature_column.encodings import *
from tensorflow.python.feature_column.models import *
from tensorflow.python.feature_column.numeric import *
