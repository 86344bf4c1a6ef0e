"""The order of the back end's folders, from the top. See docs/architecture.md."""

# The folders of one row may see each other. The front ends are above them all, and see only c/.
LAYERS = [
    ["tools/fuzz"],
    ["c"],
    ["core/distributed_runtime"],
    ["core/common_runtime"],
    ["core/debug", "core/profiler"],
    ["compiler"],
    ["core/kernels"],
    ["core/codegen"],
    ["core/ops"],
    ["core/graph"],
    ["core/util"],
    ["core/public"],
    ["core/framework"],
    ["stream_executor"],
    ["core/example", "core/lib", "core/platform", "core/protobuf"],
]

def this_layer_and_above():
    """Returns the widest visibility that the calling package may have.

    Returns:
      Labels for `visibility`.
    """
    visibility = ["//tensorflow:__pkg__"]
    for folders in LAYERS:
        visibility += ["//tensorflow/%s:__subpackages__" % folder for folder in folders]
        for folder in folders:
            if (native.package_name() + "/").startswith("tensorflow/%s/" % folder):
                return visibility
    fail("%s is in no layer" % native.package_name())
