load("//util:cc.bzl", "tf_cc_library", "tf_cc_test")

package(default_visibility = [
    "//tensorflow/core/common_runtime:__subpackages__",
    "//tensorflow/core/distributed_runtime:__subpackages__",
    "//tensorflow/stream_executor:__subpackages__",
])

# NVIDIA's GPUs. Nothing here is needed to build or to load: api/ finds the libraries at run time.
tf_cc_library(
    name = "cuda",
    deps = [
        "//tensorflow/core/lib/hash",
        "//tensorflow/core/platform/files",
        "//tensorflow/stream_executor/cuda/api",
        "//tensorflow/stream_executor/gpu",
    ],
)

tf_cc_test(
    name = "cuda_test",
    deps = [":cuda"],
)
