// Evenly spaced numbers, and ops that sort numbers into intervals.

#include <algorithm>
#include <cmath>

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {
namespace {

template <typename T>
absl::StatusOr<int64_t> RangeSize(T start, T limit, T delta) {
  if (delta == 0) return errors::InvalidArgument("Requires delta != 0");
  if (delta > 0 && start > limit) {
    return errors::InvalidArgument("Requires start <= limit when delta > 0: ", start, "/", limit);
  }
  if (delta < 0 && start < limit) {
    return errors::InvalidArgument("Requires start >= limit when delta < 0: ", start, "/", limit);
  }
  long double size = 0;  // Exact for any difference of integers.
  if constexpr (std::is_integral_v<T>) {
    size = std::ceil((static_cast<long double>(limit) - start) / delta);
  } else {
    size = std::ceil((limit - start) / delta);
  }
  if (!(size < 0x1p63)) {
    return errors::InvalidArgument("The range from ", start, " to ", limit, " in steps of ", delta,
                                   " has too many elements");
  }
  return static_cast<int64_t>(size);
}

absl::Status RangeShape(ShapeContext& c) {
  c.SetOutput("output", {kUnknownDim});
  for (int i = 0; i < 3; ++i) TF_RETURN_IF_ERROR(c.CheckRank(i, 0));
  for (int i = 0; i < 3; ++i) {
    if (c.InputValue(i) == nullptr) return absl::OkStatus();
  }
  constexpr auto kTypes = kIndexTypes + kWideFloatTypes + TypeList<BFloat16>();
  return Dispatch(kTypes, c.attr<DataType>("Tidx"), [&](auto zero) -> absl::Status {
    const auto value = [&](int input) { return +c.InputValue(input)->scalar<decltype(zero)>(); };
    TF_ASSIGN_OR_RETURN(const int64_t size, RangeSize(value(0), value(1), value(2)));
    c.SetOutput("output", {size});
    return absl::OkStatus();
  });
}
REGISTER_OP("Range")
    .Input("start: Tidx")
    .Input("limit: Tidx")
    .Input("delta: Tidx")
    .Output("output: Tidx")
    .Attr("Tidx: {bfloat16, float, double, int32, int64} = int32")
    .SetShapeFn(RangeShape)
    .Doc("`start + i * delta` for i = 0, 1, 2, ..., stopping short of `limit`.");

// Makes the output a vector whose size is a scalar input, which must be at least `least`.
absl::Status VectorOfSize(ShapeContext& c, const char* input, int64_t least) {
  TF_ASSIGN_OR_RETURN(const std::optional<int64_t> size, c.InputInt(input));
  if (size.has_value() && *size < least) {
    return errors::InvalidArgument("Requires ", input, least > 0 ? " > 0: " : " >= 0: ", *size);
  }
  c.SetOutput(0, {size.value_or(kUnknownDim)});
  return absl::OkStatus();
}

absl::Status LinSpaceShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(c.CheckRank("start", 0));
  TF_RETURN_IF_ERROR(c.CheckRank("stop", 0));
  return VectorOfSize(c, "num", 1);
}
REGISTER_OP("LinSpace")
    .Input("start: T")
    .Input("stop: T")
    .Input("num: Tidx")
    .Output("output: T")
    .Attr("T: {bfloat16, float, double}")
    .Attr("Tidx: {int32, int64} = int32")
    .SetShapeFn(LinSpaceShape)
    .Doc("`num` evenly spaced numbers, from `start` to `stop` inclusive.");

absl::Status BincountShape(ShapeContext& c) {
  const PartialShape& weights = c.Input("weights");
  if (weights.IsFullyDefined() && weights.ToShape().num_elements() > 0) {
    TF_RETURN_IF_ERROR(Merge(c.Input("arr"), weights).status());
  }
  return VectorOfSize(c, "size", 0);
}
REGISTER_OP("Bincount")
    .Input("arr: int32")
    .Input("size: int32")
    .Input("weights: T")
    .Output("bins: T")
    .Attr("T: {int32, int64, float, double}")
    .SetShapeFn(BincountShape)
    .Doc(R"(Counts how often each integer in [0, size) occurs in `arr`. Larger ones are ignored.
weights: What each element of `arr` counts for; if empty, 1.)");

absl::Status HistogramShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(Merge(c.Input("value_range"), {2}).status());
  return VectorOfSize(c, "nbins", 1);
}
REGISTER_OP("HistogramFixedWidth")
    .Input("values: T")
    .Input("value_range: T")
    .Input("nbins: int32")
    .Output("out: dtype")
    .Attr("T: {int32, int64, float, double}")
    .Attr("dtype: {int32, int64} = int32")
    .SetShapeFn(HistogramShape)
    .Doc("Counts values in equal parts of a range. The first and last bins take what is outside.");

absl::Status BucketizeShape(ShapeContext& c) {
  const auto& boundaries = c.attr<std::vector<float>>("boundaries");
  if (!std::is_sorted(boundaries.begin(), boundaries.end())) {
    return errors::InvalidArgument("Expected sorted boundaries");
  }
  return UnchangedShape(c);
}
REGISTER_OP("Bucketize")
    .Input("input: T")
    .Output("output: int32")
    .Attr("T: {int32, int64, float, double}")
    .Attr("boundaries: list(float)")
    .SetShapeFn(BucketizeShape)
    .Doc("For each element, how many of the sorted `boundaries` are at or below it.");

}  // namespace
}  // namespace headrace
