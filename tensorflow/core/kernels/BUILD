package(default_visibility = [
    "//tensorflow:__pkg__",
    "//tensorflow/c:__subpackages__",
    "//tensorflow/core/common_runtime:__subpackages__",
])

# Every op with its kernels.
cc_library(
    name = "kernels",
    deps = [
        "//tensorflow/core/kernels/array",
        "//tensorflow/core/kernels/control_flow",
        "//tensorflow/core/kernels/data",
        "//tensorflow/core/kernels/data_flow",
        "//tensorflow/core/kernels/files",
        "//tensorflow/core/kernels/functional",
        "//tensorflow/core/kernels/image",
        "//tensorflow/core/kernels/linalg",
        "//tensorflow/core/kernels/logging",
        "//tensorflow/core/kernels/lookup",
        "//tensorflow/core/kernels/math",
        "//tensorflow/core/kernels/media",
        "//tensorflow/core/kernels/nn",
        "//tensorflow/core/kernels/parsing",
        "//tensorflow/core/kernels/queues",
        "//tensorflow/core/kernels/random",
        "//tensorflow/core/kernels/readers",
        "//tensorflow/core/kernels/script",
        "//tensorflow/core/kernels/sparse",
        "//tensorflow/core/kernels/spectral",
        "//tensorflow/core/kernels/state",
        "//tensorflow/core/kernels/string",
        "//tensorflow/core/kernels/summary",
        "//tensorflow/core/kernels/tensor_array",
        "//tensorflow/core/kernels/training",
        "//tensorflow/core/kernels/window",
        "//tensorflow/core/ops",
    ],
)
