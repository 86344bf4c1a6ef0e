load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow:__subpackages__"])

tf_cc_library(
    name = "io",
    deps = [
        "//tensorflow/core/lib",
        "//tensorflow/core/platform/files",
        "//third_party:crc32c",
        "//third_party:z",
    ],
)
