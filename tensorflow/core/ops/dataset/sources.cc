// Datasets that read no other dataset.
#include "tensorflow/core/ops/dataset/rules.h"

namespace headrace {
namespace {

absl::Status TensorSlicesShape(ShapeContext& c) {
  int64_t rows = kUnknownDim;
  for (int i = 0; i < c.num_inputs(); ++i) {
    TF_ASSIGN_OR_RETURN(const PartialShape component, c.InputWithRankAtLeast(i, 1));
    TF_ASSIGN_OR_RETURN(rows, MergeDims(rows, component.dim(0)));
  }
  return ScalarShape(c);
}

absl::Status SparseSlicesShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape indices, c.InputWithRank("indices", 2));
  TF_ASSIGN_OR_RETURN(const PartialShape values, c.InputWithRank("values", 1));
  TF_ASSIGN_OR_RETURN(const PartialShape dense_shape, c.InputWithRank("dense_shape", 1));
  TF_RETURN_IF_ERROR(MergeDims(indices.dim(0), values.dim(0)).status());
  TF_ASSIGN_OR_RETURN(const int64_t rank, MergeDims(indices.dim(1), dense_shape.dim(0)));
  if (rank == 0) return errors::InvalidArgument("A sparse scalar has no rows");
  return ScalarShape(c);
}

REGISTER_OP("TensorDataset")
    .Input("components: Toutput_types")
    .Attr("Toutput_types: list(type) >= 1")
    .Attr("output_shapes: list(shape) >= 1")
    .With(YieldsHandle)
    .SetIsStateful()
    .Doc("Has one element.");

REGISTER_OP("TensorSliceDataset")
    .Input("components: Toutput_types")
    .Attr("Toutput_types: list(type) >= 1")
    .Attr("output_shapes: list(shape) >= 1")
    .With(YieldsHandle)
    .SetIsStateful()
    .SetShapeFn(TensorSlicesShape)
    .Doc("Has an element for each row of the components.");

REGISTER_OP("SparseTensorSliceDataset")
    .Input("indices: int64")
    .Input("values: Tvalues")
    .Input("dense_shape: int64")
    .Attr("Tvalues: type")
    .With(YieldsHandle)
    .SetIsStateful()
    .SetShapeFn(SparseSlicesShape)
    .Doc("Has the indices, values and shape of each row of a sparse tensor.");

REGISTER_OP("RangeDataset")
    .Input("start: int64")
    .Input("stop: int64")
    .Input("step: int64")
    .With(YieldsDataset)
    .SetIsStateful()
    .Doc("Counts from `start` towards `stop`.");

REGISTER_OP("ExperimentalRandomDataset")
    .Input("seed: int64")
    .Input("seed2: int64")
    .With(YieldsDataset)
    .SetIsStateful()
    .Doc("Has endless random numbers below 2^32.");

REGISTER_OP("GeneratorDataset")
    .Input("init_func_other_args: Tinit_func_args")
    .Input("next_func_other_args: Tnext_func_args")
    .Input("finalize_func_other_args: Tfinalize_func_args")
    .Attr("init_func: func")
    .Attr("next_func: func")
    .Attr("finalize_func: func")
    .Attr("Tinit_func_args: list(type) >= 0")
    .Attr("Tnext_func_args: list(type) >= 0")
    .Attr("Tfinalize_func_args: list(type) >= 0")
    .With(YieldsDataset)
    .SetIsStateful()
    .Doc("Calls `next_func` on the result of `init_func` until it fails with OutOfRange.");

REGISTER_OP("TextLineDataset")
    .Input("filenames: string")
    .Input("compression_type: string")
    .Input("buffer_size: int64")
    .With(YieldsHandle)
    .SetIsStateful()
    .Doc("Has the lines of files, without their ends.");

REGISTER_OP("TFRecordDataset")
    .Input("filenames: string")
    .Input("compression_type: string")
    .Input("buffer_size: int64")
    .With(YieldsHandle)
    .SetIsStateful()
    .Doc("Has the records of TFRecord files.");

REGISTER_OP("FixedLengthRecordDataset")
    .Input("filenames: string")
    .Input("header_bytes: int64")
    .Input("record_bytes: int64")
    .Input("footer_bytes: int64")
    .Input("buffer_size: int64")
    .With(YieldsHandle)
    .SetIsStateful()
    .Doc("Has the equal pieces between each file's header and footer.");

REGISTER_OP("FixedLengthRecordDatasetV2")
    .Input("filenames: string")
    .Input("header_bytes: int64")
    .Input("record_bytes: int64")
    .Input("footer_bytes: int64")
    .Input("buffer_size: int64")
    .Input("compression_type: string")
    .With(YieldsHandle)
    .SetIsStateful()
    .Doc("Like FixedLengthRecordDataset, for files that may be compressed.");

REGISTER_OP("ExperimentalCSVDataset")
    .Input("filenames: string")
    .Input("compression_type: string")
    .Input("buffer_size: int64")
    .Input("header: bool")
    .Input("field_delim: string")
    .Input("use_quote_delim: bool")
    .Input("na_value: string")
    .Input("select_cols: int64")
    .Input("record_defaults: output_types")
    .Attr("output_types: list({float, double, int32, int64, string}) >= 1")
    .Attr("output_shapes: list(shape) >= 1")
    .With(YieldsHandle)
    .SetIsStateful()
    .Doc("Has the rows of CSV files, with a scalar for each selected column.");

}  // namespace
}  // namespace headrace
