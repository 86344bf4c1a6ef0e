"""Version numbers."""

from tensorflow.python import pywrap_tensorflow as c_api
from tensorflow.python.util.tf_export import tf_export

HEADRACE_VERSION = tf_export("headrace.__version__")(c_api.TF_HeadraceVersion())

# The release of TensorFlow whose API is implemented.
VERSION = __version__ = tf_export("VERSION", "__version__", "version.VERSION")(c_api.TF_Version())
GIT_VERSION = __git_version__ = tf_export("GIT_VERSION", "__git_version__", "version.GIT_VERSION")(
  f"v{VERSION}-headrace-{HEADRACE_VERSION}"
)

GRAPH_DEF_VERSION = tf_export("GRAPH_DEF_VERSION", "version.GRAPH_DEF_VERSION")(
  c_api.TF_GraphDefVersion()
)
GRAPH_DEF_VERSION_MIN_CONSUMER = tf_export(
  "GRAPH_DEF_VERSION_MIN_CONSUMER", "version.GRAPH_DEF_VERSION_MIN_CONSUMER"
)(c_api.TF_GraphDefVersionMinConsumer())
GRAPH_DEF_VERSION_MIN_PRODUCER = tf_export(
  "GRAPH_DEF_VERSION_MIN_PRODUCER", "version.GRAPH_DEF_VERSION_MIN_PRODUCER"
)(c_api.TF_GraphDefVersionMinProducer())

# How the library was built. Programs reach it through the C API, so no C++ ABI has to match.
CXX11_ABI_FLAG = tf_export("CXX11_ABI_FLAG", "sysconfig.CXX11_ABI_FLAG")(1)
MONOLITHIC_BUILD = tf_export("MONOLITHIC_BUILD", "sysconfig.MONOLITHIC_BUILD")(1)
