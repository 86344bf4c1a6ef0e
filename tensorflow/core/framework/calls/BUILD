load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = [
    "//tensorflow/compiler:__subpackages__",
    "//tensorflow/core:__subpackages__",
])

tf_cc_library(
    name = "calls",
    deps = ["//tensorflow/core/framework"],
)
