load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow/core/kernels:__subpackages__"])

tf_cc_library(
    name = "sparse",
    copts = ["-fwrapv"],  # Integer tensors wrap around.
    separate = ["product_loops.cc"],
    deps = [
        "//tensorflow/core/codegen",
        "//tensorflow/core/codegen:highway",
        "//tensorflow/core/framework",
        "//tensorflow/core/kernels/math:drivers",
        "//tensorflow/core/kernels/rows",
        "//tensorflow/core/lib/hash",
        "//tensorflow/core/protobuf:protos",
        "//tensorflow/core/util",
    ],
)
