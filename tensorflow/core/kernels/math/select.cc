#include <cstring>

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/math/broadcast.h"

namespace headrace {
namespace {

// Moves elements as the unsigned integers `Word`, and without branching.
template <typename Word>
void SelectWords(const uint8_t* condition, const std::byte* t, const std::byte* e, std::byte* out,
                 int64_t begin, int64_t end) {
#pragma GCC ivdep
  for (int64_t i = begin; i < end; ++i) {
    Word if_true;
    Word if_false;
    std::memcpy(&if_true, t + i * sizeof(Word), sizeof(Word));
    std::memcpy(&if_false, e + i * sizeof(Word), sizeof(Word));
    const Word chosen = if_false ^ ((if_true ^ if_false) & -Word{condition[i]});
    std::memcpy(out + i * sizeof(Word), &chosen, sizeof(Word));
  }
}

// Each element of `condition` chooses an equal share of `t` or `e`.
absl::Status SelectShares(KernelContext& ctx, const Tensor& condition, const Tensor& t,
                          const Tensor& e) {
  TF_ASSIGN_OR_RETURN(Tensor* out, ctx.ReuseInputOrAllocateOutput({1, 2}, 0));
  if (out->num_elements() == 0) return absl::OkStatus();
  const int64_t share = t.num_elements() / condition.num_elements();
  const int64_t bytes = share * t.element_size();
  const auto select_words = !IsPlain(t.dtype()) ? nullptr
                            : bytes == 1        ? SelectWords<uint8_t>
                            : bytes == 2        ? SelectWords<uint16_t>
                            : bytes == 4        ? SelectWords<uint32_t>
                            : bytes == 8        ? SelectWords<uint64_t>
                                                : nullptr;
  ctx.ParallelFor(condition.num_elements(), 3 * bytes, [&](int64_t begin, int64_t end) {
    if (select_words != nullptr) {
      select_words(condition.data<uint8_t>(), t.bytes(), e.bytes(), out->mutable_bytes(), begin,
                   end);
      return;
    }
    for (int64_t i = begin; i < end; ++i) {
      const std::byte* from = (condition.data<bool>()[i] ? t : e).bytes() + i * bytes;
      std::byte* to = out->mutable_bytes() + i * bytes;
      if (from != to) CopyElements(t.dtype(), to, from, share);
    }
  });
  return absl::OkStatus();
}

absl::Status Select(KernelContext& ctx) {
  return SelectShares(ctx, ctx.input(0), ctx.input(1), ctx.input(2));
}
REGISTER_KERNEL("Select", kCpu, Select);

absl::Status SelectV2(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(0));
  std::array<Tensor, 3> operands;
  for (int i = 0; i < 3; ++i) {
    TF_ASSIGN_OR_RETURN(operands[i], Expanded(ctx, ctx.input(i), *shape));
  }
  return SelectShares(ctx, operands[0], operands[1], operands[2]);
}
REGISTER_KERNEL("SelectV2", kCpu, SelectV2);

}  // namespace
}  // namespace headrace
