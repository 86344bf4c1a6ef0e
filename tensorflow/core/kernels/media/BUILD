load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow/core/kernels:__subpackages__"])

# Image files, and sound.
tf_cc_library(
    name = "media",
    deps = [
        "//tensorflow/core/framework",
        "//tensorflow/core/kernels/spectral",
        "//tensorflow/core/lib/codecs",
    ],
)
