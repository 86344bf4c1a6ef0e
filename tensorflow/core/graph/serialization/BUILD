load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = [
    "//tensorflow/c:__subpackages__",
    "//tensorflow/core:__subpackages__",
])

tf_cc_library(
    name = "serialization",
    deps = [
        "//tensorflow/core/graph",
        "//tensorflow/core/util",
    ],
)
