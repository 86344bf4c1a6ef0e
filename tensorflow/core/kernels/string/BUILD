load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow/core/kernels:__subpackages__"])

tf_cc_library(
    name = "string",
    deps = [
        "//tensorflow/core/framework",
        "//tensorflow/core/kernels/array",
        "//tensorflow/core/lib/hash",
        "//third_party:re2",
    ],
)
