// Ops on diagonals and bands.

#include <algorithm>

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/ops/array/rules.h"

namespace headrace {
namespace {

absl::Status DiagShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape diagonal, c.InputWithRankAtLeast("diagonal", 1));
  c.SetOutput("output", Concatenate(diagonal, diagonal));
  return absl::OkStatus();
}
REGISTER_OP("Diag")
    .Input("diagonal: T")
    .Output("output: T")
    .Attr("T: {bfloat16, half, float, double, int32, int64, complex64, complex128}")
    .SetShapeFn(DiagShape)
    .Doc("Doubles the rank: `output[i, j, i, j] = diagonal[i, j]`, and the rest is zero.");

absl::Status DiagPartShape(ShapeContext& c) {
  const PartialShape& input = c.Input("input");
  if (!input.has_rank()) return absl::OkStatus();
  if (input.rank() == 0 || input.rank() % 2 != 0) {
    return errors::InvalidArgument("Input must have even and non-zero rank, but has shape ", input);
  }
  const int half = input.rank() / 2;
  TF_ASSIGN_OR_RETURN(const PartialShape shape, Merge(input.DropBack(half), input.DropFront(half)));
  c.SetOutput("diagonal", shape);
  return absl::OkStatus();
}
REGISTER_OP("DiagPart")
    .Input("input: T")
    .Output("diagonal: T")
    .Attr("T: {bfloat16, half, float, double, int32, int64, complex64, complex128}")
    .SetShapeFn(DiagPartShape)
    .Doc("Halves the rank: `diagonal[i, j] = input[i, j, i, j]`.");

absl::Status MatrixDiagShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape diagonal, c.InputWithRankAtLeast("diagonal", 1));
  c.SetOutput("output", Concatenate(diagonal, {diagonal.dim(-1)}));
  return absl::OkStatus();
}
REGISTER_OP("MatrixDiag")
    .Input("diagonal: T")
    .Output("output: T")
    .Attr("T: type")
    .SetShapeFn(MatrixDiagShape)
    .Doc("Makes a diagonal matrix of each vector along the last axis.");

PartialShape DiagonalsOf(const PartialShape& matrices) {
  // kUnknownDim is less than any size, so it wins.
  return Concatenate(matrices.DropBack(2), {std::min(matrices.dim(-2), matrices.dim(-1))});
}

absl::Status MatrixDiagPartShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape input, c.InputWithRankAtLeast("input", 2));
  c.SetOutput("diagonal", DiagonalsOf(input));
  return absl::OkStatus();
}
REGISTER_OP("MatrixDiagPart")
    .Input("input: T")
    .Output("diagonal: T")
    .Attr("T: type")
    .SetShapeFn(MatrixDiagPartShape)
    .Doc("Yields the diagonal of each matrix in the last two axes.");

absl::Status MatrixSetDiagShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape input, c.InputWithRankAtLeast("input", 2));
  TF_RETURN_IF_ERROR(c.InputWithRankAtLeast("diagonal", 1).status());
  TF_ASSIGN_OR_RETURN(const PartialShape diagonal, Merge(DiagonalsOf(input), c.Input("diagonal")));
  c.SetOutput("output", Concatenate(diagonal.DropBack(1), {input.dim(-2), input.dim(-1)}));
  return absl::OkStatus();
}
REGISTER_OP("MatrixSetDiag")
    .Input("input: T")
    .Input("diagonal: T")
    .Output("output: T")
    .Attr("T: type")
    .SetShapeFn(MatrixSetDiagShape)
    .Doc("Yields `input` with the diagonal of each matrix in the last two axes replaced.");

absl::Status MatrixBandPartShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(c.InputWithRankAtLeast("input", 2).status());
  TF_RETURN_IF_ERROR(c.CheckRank("num_lower", 0));
  TF_RETURN_IF_ERROR(c.CheckRank("num_upper", 0));
  return UnchangedShape(c);
}
REGISTER_OP("MatrixBandPart")
    .Input("input: T")
    .Input("num_lower: Tindex")
    .Input("num_upper: Tindex")
    .Output("band: T")
    .Attr("T: type")
    .Attr("Tindex: {int32, int64} = int64")
    .SetShapeFn(MatrixBandPartShape)
    .Doc(R"(Zeroes what lies outside a band around the diagonal of each matrix.
num_lower: How many diagonals to keep below the main one; if negative, all.
num_upper: How many to keep above it; if negative, all.)");

}  // namespace
}  // namespace headrace
