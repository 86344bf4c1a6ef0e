// Ops that work on one string at a time.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {
namespace {

constexpr std::string_view kUnitAttr = "unit: {'BYTE', 'UTF8_CHAR'} = 'BYTE'";

REGISTER_OP("AsString")
    .Input("input: T")
    .Output("output: string")
    .Attr("T: {int8, int16, int32, int64, complex64, complex128, float, double, bool}")
    .Attr("precision: int = -1")
    .Attr("scientific: bool = false")
    .Attr("shortest: bool = false")
    .Attr("width: int = -1")
    .Attr("fill: string = ''")
    .SetShapeFn(UnchangedShape)
    .Doc(R"(Writes each number as C's `%d` or `%f` does, and each bool as `true` or `false`.
precision: The digits after the point; 6 if negative.
scientific: Whether to use `%e`.
shortest: Whether to use `%g`.
width: The least number of characters in a number.
fill: With a `width`, a flag: `0` pads with zeros, `-` pads on the right; also space, `+`, `#`.)");

void StringToString(OpBuilder& op) {
  op.Input("input: string").Output("output: string").SetShapeFn(UnchangedShape);
}
REGISTER_OP("StringStrip").With(StringToString).Doc("Removes ASCII white space from both ends.");
REGISTER_OP("StringLower")
    .With(StringToString)
    .Attr("encoding: string = ''")
    .Doc(R"(Puts letters in lower case.
encoding: Empty for ASCII's letters alone, or `utf-8`.)");
REGISTER_OP("StringUpper")
    .With(StringToString)
    .Attr("encoding: string = ''")
    .Doc(R"(Puts letters in upper case.
encoding: Empty for ASCII's letters alone, or `utf-8`.)");
REGISTER_OP("EncodeBase64")
    .With(StringToString)
    .Attr("pad: bool = false")
    .Doc("Encodes as web-safe base64, which has `-` and `_` in place of `+` and `/`.");
REGISTER_OP("DecodeBase64").With(StringToString).Doc("Decodes web-safe base64, padded or not.");

REGISTER_OP("StringLength")
    .Input("input: string")
    .Output("output: int32")
    .Attr(kUnitAttr)
    .SetShapeFn(UnchangedShape)
    .Doc("Counts each string's bytes, or its characters.");

absl::Status SubstrShape(ShapeContext& c) {
  const absl::StatusOr<PartialShape> ranges = Merge(c.Input("pos"), c.Input("len"));
  if (!ranges.ok()) {
    return errors::InvalidArgument("pos and len should have the same shape, got: ", c.Input("pos"),
                                   " and ", c.Input("len"));
  }
  TF_ASSIGN_OR_RETURN(const PartialShape output, Broadcast(c.Input("input"), *ranges));
  c.SetOutput("output", output);
  return absl::OkStatus();
}
REGISTER_OP("Substr")
    .Input("input: string")
    .Input("pos: T")
    .Input("len: T")
    .Output("output: string")
    .Attr("T: {int32, int64}")
    .Attr(kUnitAttr)
    .SetShapeFn(SubstrShape)
    .Doc(R"(Takes at most `len` units of each string, from `pos` on.
pos: Counts from the end if negative. Broadcasts with `input`.
len: Shaped like `pos`. If negative, the rest of the string is taken.)");

REGISTER_OP("StringToHashBucketStrong")
    .Input("input: string")
    .Output("output: int64")
    .Attr("num_buckets: int >= 1")
    .Attr("key: list(int)")
    .SetShapeFn(UnchangedShape)
    .Doc("Each string's SipHash-2-4 under a `key` of two integers, modulo `num_buckets`.");

REGISTER_OP("StringToHashBucketFast")
    .Input("input: string")
    .Output("output: int64")
    .Attr("num_buckets: int >= 1")
    .SetShapeFn(UnchangedShape)
    .Doc("Each string's FarmHash fingerprint, modulo `num_buckets`.");
REGISTER_OP("StringToHashBucket")
    .Input("string_tensor: string")
    .Output("output: int64")
    .Attr("num_buckets: int >= 1")
    .SetShapeFn(UnchangedShape)
    .Doc("Each string's MurmurHash64A, modulo `num_buckets`.");

// For ops whose inputs after the first are scalars.
absl::Status PatternsShape(ShapeContext& c) {
  for (int i = 1; i < c.num_inputs(); ++i) TF_RETURN_IF_ERROR(c.CheckRank(i, 0));
  return UnchangedShape(c);
}
REGISTER_OP("RegexReplace")
    .Input("input: string")
    .Input("pattern: string")
    .Input("rewrite: string")
    .Output("output: string")
    .Attr("replace_global: bool = true")
    .SetShapeFn(PatternsShape)
    .Doc("Replaces every match of an RE2 `pattern`, or the first, by `rewrite`.");
REGISTER_OP("StaticRegexReplace")
    .With(StringToString)
    .Attr("pattern: string")
    .Attr("rewrite: string")
    .Attr("replace_global: bool = true")
    .Doc("RegexReplace with a fixed `pattern` and `rewrite`.");
REGISTER_OP("RegexFullMatch")
    .Input("input: string")
    .Input("pattern: string")
    .Output("output: bool")
    .SetShapeFn(PatternsShape)
    .Doc("Whether an RE2 `pattern` matches the whole of each string.");
REGISTER_OP("StaticRegexFullMatch")
    .Input("input: string")
    .Output("output: bool")
    .Attr("pattern: string")
    .SetShapeFn(UnchangedShape)
    .Doc("RegexFullMatch with a fixed `pattern`.");

}  // namespace
}  // namespace headrace
