// Random choices among given things: an order of rows, and classes.

#include <limits>
#include <numeric>

#include "tensorflow/core/kernels/math/broadcast.h"
#include "tensorflow/core/kernels/random/random_source.h"

namespace headrace {
namespace {

absl::Status Shuffle(KernelContext& ctx, RandomSource& source) {
  const Tensor& value = ctx.input(0);
  TF_ASSIGN_OR_RETURN(Tensor* output, ctx.AllocateOutput(0));
  if (value.num_elements() == 0) return absl::OkStatus();
  const int64_t rows = value.rank() == 0 ? 1 : value.dim(0);
  if (rows > std::numeric_limits<uint32_t>::max()) {
    return errors::InvalidArgument("Cannot shuffle ", rows, " rows: the limit is 2^32 - 1");
  }
  std::vector<uint32_t> order(rows);
  std::iota(order.begin(), order.end(), 0);
  PhiloxReader random(source.Reserve(ctx, (rows - 1 + 3) / 4));
  for (uint32_t i = 0; i + 1 < rows; ++i) {
    std::swap(order[i], order[i + random.Word() % static_cast<uint32_t>(rows - i)]);
  }
  const int64_t row_size = value.num_elements() / rows;
  const int64_t row_bytes = row_size * value.element_size();
  ctx.ParallelFor(rows, row_bytes + 64, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      CopyElements(value.dtype(), output->mutable_bytes() + i * row_bytes,
                   value.bytes() + order[i] * row_bytes, row_size);
    }
  });
  return absl::OkStatus();
}
REGISTER_KERNEL("RandomShuffle", kCpu, MakeKernel<RandomKernel<Shuffle>>);

// Finds the running totals of the weights of the classes. A logit that is not finite weighs
// nothing.
void Accumulate(const double* logits, std::vector<double>& totals) {
  double max = std::numeric_limits<double>::lowest();
  for (size_t i = 0; i < totals.size(); ++i) {
    if (std::isfinite(logits[i])) max = std::max(max, logits[i]);
  }
  double total = 0;
  for (size_t i = 0; i < totals.size(); ++i) {
    if (std::isfinite(logits[i])) total += std::exp(logits[i] - max);
    totals[i] = total;
  }
}

absl::Status Multinomial(KernelContext& ctx, RandomSource& source) {
  TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(0));
  if (shape->num_elements() == 0) return ctx.AllocateOutput(0).status();
  TF_ASSIGN_OR_RETURN(const Tensor logits, Converted(ctx, ctx.input(0), DataType::kDouble));
  TF_ASSIGN_OR_RETURN(Tensor choices, ctx.AllocateTemp(DataType::kInt64, *shape));
  const int64_t rows = logits.dim(0);
  const int64_t classes = logits.dim(1);
  const int64_t samples = shape->dim(1);
  const Philox start = source.Reserve(ctx, rows * ((samples + 3) / 4 * 4) * 2 * kBlocksPerOutput);
  ctx.ParallelFor(rows, 128 * classes + 512 * samples, [&](int64_t begin, int64_t end) {
    PhiloxReader random(start.Skip(begin * samples / 2));
    if (begin * samples % 2 != 0) random.Unit();  // A block makes two samples.
    std::vector<double> totals(classes);
    for (int64_t row = begin; row < end; ++row) {
      Accumulate(logits.data<double>() + row * classes, totals);
      for (int64_t i = row * samples; i < (row + 1) * samples; ++i) {
        const auto found =
            std::upper_bound(totals.begin(), totals.end(), random.Unit() * totals.back());
        choices.mutable_data<int64_t>()[i] = found - totals.begin();
      }
    }
  });
  return SetConvertedOutput(ctx, 0, choices);
}
REGISTER_KERNEL("Multinomial", kCpu, MakeKernel<RandomKernel<Multinomial>>);
REGISTER_KERNEL("StatelessMultinomial", kCpu, MakeKernel<RandomKernel<Multinomial>>);

}  // namespace
}  // namespace headrace
