load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow/core/kernels:__subpackages__"])

tf_cc_library(
    name = "nn",
    copts = ["-fvect-cost-model=dynamic"],  # Vectorises the plain loops.
    separate = ["nn_loops.cc"],
    deps = [
        "//tensorflow/core/codegen",
        "//tensorflow/core/codegen:highway",
        "//tensorflow/core/framework",
        "//tensorflow/core/kernels/math:drivers",
        "//tensorflow/core/ops/nn:window",
    ],
)
