load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = [
    "//tensorflow/core/codegen:__pkg__",
    "//tensorflow/core/kernels:__subpackages__",
])

tf_cc_library(
    name = "doubles",
    separate = ["double_loops.cc"],
    deps = ["//third_party:highway"],
)
