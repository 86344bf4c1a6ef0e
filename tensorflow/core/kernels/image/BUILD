load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow/core/kernels:__subpackages__"])

tf_cc_library(
    name = "image",
    copts = [
        "-fno-trapping-math",  # With the next, vectorises the plain loops.
        "-fvect-cost-model=dynamic",
    ],
    deps = [
        "//tensorflow/core/framework",
        "//tensorflow/core/kernels/math:drivers",
        "//tensorflow/core/kernels/nn",
        "//tensorflow/core/kernels/random",
    ],
)
