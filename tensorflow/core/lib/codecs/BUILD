load("//util:cc.bzl", "tf_cc_library")
load("//util:layers.bzl", "this_layer_and_above")

package(default_visibility = this_layer_and_above())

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
