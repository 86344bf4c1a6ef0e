load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow/core/kernels:__subpackages__"])

tf_cc_library(
    name = "lookup",
    deps = [
        "//tensorflow/core/framework",
        "//tensorflow/core/kernels/resources",
        "//tensorflow/core/lib/hash",
        "//tensorflow/core/lib/io",
    ],
)
