// Ranking along the last axis.

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "tensorflow/core/framework/kernel.h"

namespace headrace {
namespace {

// An element of a row. Its key orders as its value does, so one sort serves every type.
struct Ranked {
  int64_t key;
  int32_t index;

  // Better first.
  friend bool operator<(const Ranked& a, const Ranked& b) {
    return a.key > b.key || (a.key == b.key && a.index < b.index);
  }
};

template <typename T>
int64_t SortKey(T value) {
  constexpr int64_t kLargest = std::numeric_limits<int64_t>::max();
  if constexpr (std::is_same_v<T, uint64_t>) {
    return static_cast<int64_t>(value ^ (uint64_t{1} << 63));
  } else if constexpr (std::is_integral_v<T>) {
    return value;
  } else {
    const auto real = static_cast<double>(value);
    const int64_t size = absl::bit_cast<int64_t>(real) & kLargest;
    return std::isnan(real) ? kLargest : std::signbit(real) ? -size : size;
  }
}

// Keeps the `k` best of `ranked`, the worst of them last.
void KeepBest(std::vector<Ranked>& ranked, int64_t k) {
  std::nth_element(ranked.begin(), ranked.begin() + k - 1, ranked.end());
  ranked.resize(k);
}

// Collects a superset of the row's `k` best. Pruning now and then raises a bar that most miss.
template <typename T>
void Shortlist(const std::byte* row, int64_t n, int64_t k, std::vector<Ranked>& ranked) {
  ranked.clear();
  std::optional<int64_t> bar;
  for (int32_t i = 0; i < n; ++i) {
    const int64_t key = SortKey(reinterpret_cast<const T*>(row)[i]);
    if (bar && key <= *bar) continue;
    ranked.push_back({key, i});
    if (ranked.size() == 2 * k + 6) {
      KeepBest(ranked, k);
      bar = ranked.back().key;
    }
  }
}

absl::Status TopK(KernelContext& ctx) {
  const Tensor& x = ctx.input(0);
  TF_ASSIGN_OR_RETURN(Tensor* values, ctx.AllocateOutput(0));
  TF_ASSIGN_OR_RETURN(Tensor* indices, ctx.AllocateOutput(1));
  if (values->num_elements() == 0) return absl::OkStatus();
  decltype(&Shortlist<float>) shortlist = nullptr;
  TF_RETURN_IF_ERROR(Dispatch(kRealTypes, x.dtype(), [&](auto zero) {
    shortlist = Shortlist<decltype(zero)>;
    return absl::OkStatus();
  }));
  const int64_t n = x.dim(-1);
  const int64_t k = values->dim(-1);
  const int64_t size = x.element_size();
  ctx.ParallelFor(x.num_elements() / n, 32 * n + 512 * k, [&](int64_t begin, int64_t end) {
    std::vector<Ranked> ranked;
    for (int64_t row = begin; row < end; ++row) {
      const std::byte* from = x.bytes() + row * n * size;
      shortlist(from, n, k, ranked);
      if (ranked.size() > k) KeepBest(ranked, k);
      std::sort(ranked.begin(), ranked.end());
      for (int64_t i = 0; i < k; ++i) {
        indices->mutable_data<int32_t>()[row * k + i] = ranked[i].index;
        std::memcpy(values->mutable_bytes() + (row * k + i) * size, from + ranked[i].index * size,
                    size);
      }
    }
  });
  return absl::OkStatus();
}
REGISTER_KERNEL("TopK", kCpu, TopK);
REGISTER_KERNEL("TopKV2", kCpu, TopK);

bool IsInTopK(const float* scores, int64_t n, int64_t target, int64_t k) {
  if (target < 0 || target >= n) return false;
  int64_t better = 0;
  int64_t finite = 0;
  for (int64_t i = 0; i < n; ++i) {
    better += static_cast<int>(scores[i] > scores[target]);
    finite += static_cast<int>(scores[i] - scores[i] == 0);
  }
  return finite == n && better < k;
}

absl::Status InTopK(KernelContext& ctx) {
  const Tensor& scores = ctx.input(0);
  const int64_t k = ctx.num_inputs() == 3 ? ctx.input(2).IntAt(0) : ctx.attr<int64_t>("k");
  const int64_t n = scores.dim(1);
  TF_ASSIGN_OR_RETURN(Tensor* output, ctx.AllocateOutput(0));
  ctx.ParallelFor(scores.dim(0), 16 * n, [&](int64_t begin, int64_t end) {
    for (int64_t row = begin; row < end; ++row) {
      output->mutable_data<bool>()[row] =
          IsInTopK(scores.data<float>() + row * n, n, ctx.input(1).IntAt(row), k);
    }
  });
  return absl::OkStatus();
}
REGISTER_KERNEL("InTopK", kCpu, InTopK);
REGISTER_KERNEL("InTopKV2", kCpu, InTopK);

}  // namespace
}  // namespace headrace
