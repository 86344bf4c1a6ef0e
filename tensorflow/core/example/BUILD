load("//util:layers.bzl", "this_layer_and_above")

package(default_visibility = this_layer_and_above())

filegroup(
    name = "protos",
    srcs = glob(["*.proto"]),
)
