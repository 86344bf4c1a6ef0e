load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = [
    "//tensorflow/compiler:__subpackages__",
    "//tensorflow/core/common_runtime:__pkg__",
])

# Rewrites that need no shapes, and so are made once for a graph.
tf_cc_library(
    name = "graph",
    deps = ["//tensorflow/core/graph"],
)
