load("//util:cc.bzl", "tf_cc_library")
load("//util:layers.bzl", "this_layer_and_above")

package(default_visibility = this_layer_and_above())

# Tested against Python's gradients, in python/ops/gradients_c_api_test.py.
tf_cc_library(
    name = "gradients",
    copts = ["-Os"],
    deps = ["//tensorflow/core/graph"],
)
