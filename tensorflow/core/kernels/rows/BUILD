load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow/core/kernels:__subpackages__"])

tf_cc_library(
    name = "rows",
    copts = ["-fwrapv"],  # Integer tensors wrap around.
    deps = ["//tensorflow/core/framework"],
)
