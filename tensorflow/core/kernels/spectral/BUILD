load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow/core/kernels:__subpackages__"])

tf_cc_library(
    name = "spectral",
    copts = ["-fcx-limited-range"],  # A complex product is four multiplications, not a call.
    deps = ["//tensorflow/core/framework"],
)
