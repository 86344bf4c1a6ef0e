"""How C++ is built: a folder at a time, as a few unity units."""

def _unity_source(ctx):
    lines = ['#include "%s"\n' % source.short_path for source in ctx.files.srcs]
    ctx.actions.write(ctx.outputs.out, "".join(lines))

unity_source = rule(
    _unity_source,
    attrs = {"out": attr.output(), "srcs": attr.label_list(allow_files = True)},
)

def tf_cc_library(name, srcs = None, hdrs = None, units = 1, separate = [], deps = [], **kwargs):
    """A library whose sources are compiled together, since parsing headers dominates the build.

    Sources of one library share anonymous namespaces, so their local names must differ.

    Args:
      name: The library's name.
      srcs: Its sources; by default, the folder's, less tests.
      hdrs: Its headers; by default, the folder's.
      units: How many compiler runs share `srcs`.
      separate: Sources to compile alone, such as those that Highway includes once per target.
      deps: Other libraries.
      **kwargs: Passed to cc_library.
    """
    if srcs == None:
        srcs = native.glob(["*.cc"], exclude = ["*_test.cc"] + separate)
    if hdrs == None:
        hdrs = native.glob(["*.h"], allow_empty = True)
    unit_files = []
    for unit in range(min(units, len(srcs))):
        unit_files.append("%s_unit%d.cc" % (name, unit))
        unity_source(
            name = "%s_unit%d" % (name, unit),
            srcs = srcs[unit * len(srcs) // units:(unit + 1) * len(srcs) // units],
            out = unit_files[-1],
        )
    native.cc_library(
        name = name,
        srcs = unit_files + separate,
        hdrs = hdrs,
        textual_hdrs = srcs + separate,
        deps = deps + ["//third_party:absl"],
        alwayslink = True,  # Nothing refers to a registered op or kernel by symbol.
        **kwargs
    )

def tf_cc_test(name, deps, srcs = None, **kwargs):
    """One dynamically linked, unoptimised test binary for a folder's `*_test.cc` files.

    Args:
      name: The binary's name.
      deps: The libraries under test.
      srcs: Its sources; by default, the folder's tests.
      **kwargs: Passed to cc_test.
    """
    tf_cc_library(
        name = name + "_cases",
        srcs = srcs or native.glob(["*_test.cc"]),
        hdrs = [],
        copts = ["-O0", "-U_FORTIFY_SOURCE"],
        linkstatic = True,
        testonly = True,
        deps = deps + ["//third_party:gtest"],
    )
    native.cc_test(
        name = name,
        size = "small",
        deps = [name + "_cases"],
        features = ["-supports_interface_shared_libraries"],
        **kwargs
    )
