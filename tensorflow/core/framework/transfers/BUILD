load("//util:layers.bzl", "this_layer_and_above")

cc_library(
    name = "transfers",
    hdrs = ["key.h"],
    visibility = this_layer_and_above(),
    deps = ["//tensorflow/core/lib"],
)
