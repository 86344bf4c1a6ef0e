package(default_visibility = ["//tensorflow:__subpackages__"])

filegroup(
    name = "protos",
    srcs = glob(["*.proto"]),
)
