"""Version numbers."""

from tensorflow.python.util.tf_export import tf_export

# The level of TensorFlow's API that is implemented; `tf.headrace.__version__` is the release.
VERSION = __version__ = tf_export("VERSION", "__version__", "version.VERSION")("1.15.5")
GIT_VERSION = __git_version__ = tf_export("GIT_VERSION", "__git_version__", "version.GIT_VERSION")(
  f"v{VERSION}-headrace"
)
