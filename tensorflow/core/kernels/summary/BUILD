load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow/core/kernels:__subpackages__"])

tf_cc_library(
    name = "summary",
    linkopts = ["-lutf8_validity"],  # Part of Protocol Buffers.
    deps = [
        "//tensorflow/core/framework",
        "//tensorflow/core/lib/codecs",
        "//tensorflow/core/protobuf:protos",
        "//tensorflow/core/util",
    ],
)
