"""`tf.keras.backend`, under the module path that programs import it from."""
# ruff: noqa: F401, F403

from tensorflow.python.keras.backend.config import *
from tensorflow.python.keras.backend.state import *
