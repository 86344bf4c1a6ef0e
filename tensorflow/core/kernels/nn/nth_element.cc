#include <algorithm>
#include <cmath>
#include <vector>

#include "tensorflow/core/kernels/nn/widened.h"

namespace headrace {
namespace {

absl::Status NthElement(KernelContext& ctx) {
  DataType type = ctx.output_type(0);
  if (type != DataType::kFloat && SizeOf(type) < 8) type = DataType::kDouble;
  TF_ASSIGN_OR_RETURN(const Tensor x, Converted(ctx, ctx.input(0), type));
  TF_ASSIGN_OR_RETURN(Tensor result, ctx.AllocateTemp(type, x.shape().DropBack(1)));
  const int64_t length = x.dim(-1);
  const int64_t n = ctx.input(1).IntAt(0);
  if (n < 0 || n >= length) return errors::InvalidArgument("n changed to ", n, " during the run");
  const int64_t place = ctx.attr<bool>("reverse") ? length - 1 - n : n;
  TF_RETURN_IF_ERROR(
      Dispatch(kWideFloatTypes + TypeList<int64_t, uint64_t>(), type, [&](auto zero) {
        using T = decltype(zero);
        ctx.ParallelFor(result.num_elements(), 64 * length, [&](int64_t begin, int64_t end) {
          std::vector<T> row(length);
          for (int64_t i = begin; i < end; ++i) {
            std::copy_n(x.data<T>() + i * length, length, row.begin());
            // NaN counts as the largest, and must be kept from the comparisons.
            const auto nans =
                std::partition(row.begin(), row.end(), [](T v) { return !std::isnan(v); });
            if (row.begin() + place < nans)
              std::nth_element(row.begin(), row.begin() + place, nans);
            result.mutable_data<T>()[i] = row[place];
          }
        });
        return absl::OkStatus();
      }));
  return SetConvertedOutput(ctx, 0, result);
}
REGISTER_KERNEL("NthElement", kCpu, NthElement);

}  // namespace
}  // namespace headrace
