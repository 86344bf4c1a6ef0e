// Ops that read values out of strings.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {
namespace {

REGISTER_OP("StringToNumber")
    .Input("string_tensor: string")
    .Output("output: out_type")
    .Attr("out_type: {float, double, int32, int64} = float")
    .SetShapeFn(UnchangedShape)
    .Doc("Reads a number from each string, which may have white space around it.");

absl::Status DecodeRawShape(ShapeContext& c) {
  c.SetOutput("output", Concatenate(c.Input("bytes"), PartialShape::OfRank(1)));
  return absl::OkStatus();
}
REGISTER_OP("DecodeRaw")
    .Input("bytes: string")
    .Output("output: out_type")
    .Attr(
        "out_type: {half, float, double, int32, uint16, uint8, int16, int8, int64, complex64, "
        "complex128, bool}")
    .Attr("little_endian: bool = true")
    .SetShapeFn(DecodeRawShape)
    .Doc("Reads the bytes of equally long strings as numbers, which make a new last axis.");

absl::Status DecodePaddedRawShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const std::optional<int64_t> length, c.InputInt("fixed_length"));
  const int64_t size = SizeOf(c.attr<DataType>("out_type"));
  if (length && (*length <= 0 || *length % size != 0)) {
    return errors::InvalidArgument("fixed_length (", *length,
                                   ") must be a positive multiple of the size of out_type, ", size);
  }
  c.SetOutput("output", Concatenate(c.Input(0), {length ? *length / size : kUnknownDim}));
  return absl::OkStatus();
}
REGISTER_OP("DecodePaddedRaw")
    .Input("input_bytes: string")
    .Input("fixed_length: int32")
    .Output("output: out_type")
    .Attr("out_type: {half, float, double, int32, uint16, uint8, int16, int8, int64}")
    .Attr("little_endian: bool = true")
    .SetShapeFn(DecodePaddedRawShape)
    .Doc("Like DecodeRaw, after cutting or padding each string to `fixed_length` bytes.");

REGISTER_OP("DecodeCompressed")
    .Input("bytes: string")
    .Output("output: string")
    .Attr("compression_type: string = ''")
    .SetShapeFn(UnchangedShape)
    .Doc(R"(Decompresses each string.
compression_type: "ZLIB", "GZIP", or empty for none.)");

absl::Status DecodeCsvShape(ShapeContext& c) {
  for (int i = 0; i < c.num_outputs(); ++i) {
    TF_ASSIGN_OR_RETURN(const PartialShape fallback, c.InputWithRankAtMost(1 + i, 1));
    if (fallback.rank() == 1 && fallback.dim(0) > 1) {
      return errors::InvalidArgument(
          "Shape of a default must be a length-0 or length-1 vector, or a scalar. Default ", i,
          " has shape ", fallback);
    }
    c.SetOutput(i, c.Input("records"));
  }
  return absl::OkStatus();
}
REGISTER_OP("DecodeCSV")
    .Input("records: string")
    .Input("record_defaults: OUT_TYPE")
    .Output("output: OUT_TYPE")
    .Attr("OUT_TYPE: list({float, double, int32, int64, string}) >= 1")
    .Attr("field_delim: string = ','")
    .Attr("use_quote_delim: bool = true")
    .Attr("na_value: string = ''")
    .Attr("select_cols: list(int) = []")
    .SetShapeFn(DecodeCsvShape)
    .Doc(R"(Reads each string as a line of CSV, and yields a tensor per column.
record_defaults: Each column's value where a field is missing; empty if it is required.
select_cols: The columns to read, in rising order; all if empty.)");

REGISTER_OP("SerializeTensor")
    .Input("tensor: T")
    .Output("serialized: string")
    .Attr("T: type")
    .SetShapeFn(ScalarShape)
    .Doc("Writes a tensor as a TensorProto message.");

absl::Status ParseTensorShape(ShapeContext& c) { return c.CheckRank("serialized", 0); }
REGISTER_OP("ParseTensor")
    .Input("serialized: string")
    .Output("output: out_type")
    .Attr("out_type: type")
    .SetShapeFn(ParseTensorShape)
    .Doc("Reads a TensorProto message, which must hold a tensor of `out_type`.");

}  // namespace
}  // namespace headrace
