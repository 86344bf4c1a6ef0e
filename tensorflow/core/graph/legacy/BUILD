load("//util:cc.bzl", "tf_cc_library")
load("//util:layers.bzl", "this_layer_and_above")

package(default_visibility = this_layer_and_above())

# Tested in python/framework/importer_legacy_test.py.
tf_cc_library(
    name = "legacy",
    copts = ["-Os"],
    deps = [
        "//tensorflow/core/graph/gradients",
        "//tensorflow/core/graph/serialization",
    ],
)
