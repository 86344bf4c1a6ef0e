from tensorflow.python.conftest import graph  # noqa: F401
