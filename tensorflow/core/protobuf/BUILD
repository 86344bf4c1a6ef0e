load("//util:proto.bzl", "tf_proto_library")

package(default_visibility = ["//tensorflow:__subpackages__"])

# A .proto file lives where users import its Python module from; all are compiled here.
tf_proto_library(
    name = "protos",
    srcs = glob(["*.proto"]) + [
        "//tensorflow/core/framework:protos",
        "//tensorflow/core/lib:protos",
    ],
)
