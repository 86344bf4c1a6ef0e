load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow/core/ops:__subpackages__"])

tf_cc_library(
    name = "random",
    deps = ["//tensorflow/core/framework"],
)
