load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow/core/kernels:__subpackages__"])

tf_cc_library(
    name = "nn",
    copts = [
        "-fno-trapping-math",  # Lets loops with comparisons be vectorised.
        "-fvect-cost-model=dynamic",  # Vectorises the plain loops.
        "-fwrapv",  # Integer tensors wrap around.
    ],
    separate = ["nn_loops.cc"],
    deps = [
        "//tensorflow/core/codegen",
        "//tensorflow/core/codegen:highway",
        "//tensorflow/core/codegen/doubles",
        "//tensorflow/core/framework",
        "//tensorflow/core/kernels/math:drivers",
        "//tensorflow/core/kernels/random",
        "//tensorflow/core/kernels/rows",
        "//tensorflow/core/ops/nn:window",
    ],
)
