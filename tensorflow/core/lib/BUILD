load("//util:cc.bzl", "tf_cc_library")

package(default_visibility = ["//tensorflow:__subpackages__"])

tf_cc_library(
    name = "lib",
    srcs = [],
)

filegroup(
    name = "protos",
    srcs = glob(["**/*.proto"]),
)
