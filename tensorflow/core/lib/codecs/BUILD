load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow/core:__subpackages__"])

# Image and sound files, to and from memory. Nothing here prints or aborts.
tf_cc_library(
    name = "codecs",
    deps = [
        "//tensorflow/core/lib",
        "//third_party:gif",
        "//third_party:jpeg",
        "//third_party:png",
    ],
)
