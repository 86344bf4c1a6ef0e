load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow/core/kernels:__subpackages__"])

tf_cc_library(
    name = "rows",
    deps = ["//tensorflow/core/framework"],
)
