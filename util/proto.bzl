"""Generates C++ and Python from .proto files, each in the folder of its source."""

def _generate(ctx):
    protos = ctx.files.srcs
    names = [proto.path for proto in protos]
    root = ctx.bin_dir.path + "/" + ctx.label.package + "/generated"

    def declare(suffix):
        return [ctx.actions.declare_file("generated/" + n.removesuffix(".proto") + suffix) for n in names]

    headers, sources, modules = declare(".pb.h"), declare(".pb.cc"), declare("_pb2.py")
    descriptors = ctx.actions.declare_file(ctx.label.name + ".descriptors")
    ctx.actions.run(
        executable = ctx.file._protoc,
        arguments = ["--cpp_out=" + root, "--descriptor_set_out=" + descriptors.path] + names,
        inputs = protos,
        outputs = headers + sources + [descriptors],
    )
    ctx.actions.run(
        executable = ctx.file._python,
        arguments = [ctx.file._generate_pb2.path, descriptors.path, root],
        inputs = [descriptors, ctx.file._generate_pb2],
        outputs = modules,
    )

    # protoc gives every file's private tables the same names.
    private = ["schemas", "file_default_instances", "file_message_globals", "_static_init2_"]
    text = ""
    for index, name in enumerate(names):
        text += "".join(["#define %s %s_%d\n" % (symbol, symbol, index) for symbol in private])
        text += '#include "%s.pb.cc"\n' % name.removesuffix(".proto")
        text += "".join(["#undef %s\n" % symbol for symbol in private])
    unit = ctx.actions.declare_file(ctx.label.name + "_unit.cc")
    ctx.actions.write(unit, text)
    return [OutputGroupInfo(headers = headers, python = modules, sources = sources, unit = [unit])]

_generated_protos = rule(_generate, attrs = {
    "srcs": attr.label_list(allow_files = [".proto"]),
    "_generate_pb2": attr.label(default = "//util:generate_pb2.py", allow_single_file = True),
    "_protoc": attr.label(default = "//third_party:protoc", allow_single_file = True),
    "_python": attr.label(default = "//third_party:python", allow_single_file = True),
})

def tf_proto_library(name, srcs):
    """Defines the C++ library `name`, and `name_python`: modules under `generated/`.

    Args:
      name: The C++ library's name.
      srcs: Every .proto file, with all that they import.
    """
    _generated_protos(name = name + "_generated", srcs = srcs)
    for group in ["headers", "python", "sources", "unit"]:
        native.filegroup(name = name + "_" + group, srcs = [name + "_generated"], output_group = group)
    native.cc_library(
        name = name,
        srcs = [name + "_unit"],
        hdrs = [name + "_headers"],
        textual_hdrs = [name + "_sources"],
        copts = ["-O1"],
        includes = ["generated"],
        deps = ["//third_party:protobuf"],
    )
