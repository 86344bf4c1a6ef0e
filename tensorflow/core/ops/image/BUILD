load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow/core/ops:__subpackages__"])

tf_cc_library(
    name = "image",
    deps = [
        "//tensorflow/core/framework",
        "//tensorflow/core/ops/nn",
        "//tensorflow/core/ops/random",
    ],
)
