load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow/core/common_runtime:__subpackages__"])

tf_cc_library(
    name = "host",
    separate = [
        "microkernel.cc",
        "pooling.cc",
    ],
    deps = [
        "//tensorflow/stream_executor",
        "//third_party:highway",
        "//third_party:onednn",
    ],
)
