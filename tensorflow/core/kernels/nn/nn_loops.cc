#include "tensorflow/core/kernels/nn/nn_loops.h"

#include <array>
#include <cmath>
#include <type_traits>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tensorflow/core/kernels/nn/nn_loops.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "tensorflow/core/codegen/vector_math-inl.h"
#include "tensorflow/core/codegen/doubles/double_math-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace headrace::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// The lanes of one vector that lie within a row: all, or the first `count`.
template <class D, bool kWhole>
struct Part {
  using T = hn::TFromD<D>;

  HWY_INLINE hn::Vec<D> Load(const T* row, T rest = 0) const {
    if constexpr (kWhole) return hn::LoadU(D(), row + at);
    return hn::LoadNOr(hn::Set(D(), rest), D(), row + at, count);
  }
  HWY_INLINE void Store(hn::Vec<D> value, T* row) const {
    if constexpr (kWhole) return hn::StoreU(value, D(), row + at);
    hn::StoreN(value, D(), row + at, count);
  }

  int64_t at;
  int64_t count;
};

template <class D, class Body>
HWY_INLINE void ForEachPart(D d, int64_t n, const Body& body) {
  constexpr int64_t kLanes = hn::MaxLanes(d);
  int64_t at = 0;
  for (; at + kLanes <= n; at += kLanes) body(Part<D, true>{at, kLanes});
  if (at < n) body(Part<D, false>{at, n - at});
}

// For the bodies of ForEachPart, which must be compiled for the same target as their caller.
#define TF_INLINE_BODY HWY_ATTR __attribute__((always_inline))

template <class V>
HWY_INLINE V Exponential(V x) {
  if constexpr (std::is_same_v<hn::TFromV<V>, float>) {
    return vec::Exp(x);
  } else {
    return wide::Exp(x);
  }
}

template <typename T>
constexpr T kLowest = -HUGE_VAL;

// A NaN may be missed here, but it spoils the sum of exponentials all the same.
template <class D, typename T>
HWY_INLINE hn::Vec<D> RowMax(D d, const T* x, int64_t n) {
  auto max = hn::Set(d, kLowest<T>);
  ForEachPart(d, n,
              [&](auto part) TF_INLINE_BODY { max = hn::Max(max, part.Load(x, kLowest<T>)); });
  return hn::MaxOfLanes(d, max);
}

template <typename T>
Normalizer<T> Softmax(const T* x, int64_t n, T* out) {
  const hn::ScalableTag<T> d;
  const auto max = RowMax(d, x, n);
  auto sum = hn::Zero(d);
  ForEachPart(d, n, [&](auto part) TF_INLINE_BODY {
    const auto e = Exponential(part.Load(x, kLowest<T>) - max);
    part.Store(e, out);
    sum += e;
  });
  sum = hn::SumOfLanes(d, sum);
  const auto scale = hn::Set(d, 1) / sum;
  ForEachPart(d, n, [&](auto part) TF_INLINE_BODY { part.Store(part.Load(out) * scale, out); });
  return {hn::GetLane(max), hn::GetLane(sum)};
}

template <typename T>
Normalizer<T> LogSoftmax(const T* x, int64_t n, T* out) {
  const hn::ScalableTag<T> d;
  const auto max = RowMax(d, x, n);
  auto sums = hn::Zero(d);
  ForEachPart(
      d, n, [&](auto part) TF_INLINE_BODY { sums += Exponential(part.Load(x, kLowest<T>) - max); });
  const T sum = hn::ReduceSum(d, sums);
  const auto log_sum = hn::Set(d, std::log(sum));
  ForEachPart(d, n,
              [&](auto part) TF_INLINE_BODY { part.Store(part.Load(x) - max - log_sum, out); });
  return {hn::GetLane(max), sum};
}

template <typename T>
T CrossEntropy(const T* x, const T* labels, int64_t n, T* out) {
  const hn::ScalableTag<T> d;
  const auto max = RowMax(d, x, n);
  auto sum = hn::Zero(d);
  auto label_sum = hn::Zero(d);
  auto shortfall = hn::Zero(d);
  ForEachPart(d, n, [&](auto part) TF_INLINE_BODY {
    const auto label = part.Load(labels);
    label_sum += label;
    shortfall = hn::MulAdd(label, max - part.Load(x), shortfall);
    const auto e = Exponential(part.Load(x, kLowest<T>) - max);
    part.Store(e, out);
    sum += e;
  });
  sum = hn::SumOfLanes(d, sum);
  const auto scale = hn::Set(d, 1) / sum;
  ForEachPart(d, n, [&](auto part) TF_INLINE_BODY {
    part.Store(hn::MulSub(part.Load(out), scale, part.Load(labels)), out);
  });
  return hn::ReduceSum(d, label_sum) * std::log(hn::GetLane(sum)) + hn::ReduceSum(d, shortfall);
}

using Doubles = hn::ScalableTag<double>;
using Floats = hn::ScalableTag<float>;

template <bool kWhole, typename T>
HWY_INLINE hn::Vec<Doubles> LoadWide(Part<Doubles, kWhole> part, const T* row) {
  const auto values = Part<hn::Rebind<T, Doubles>, kWhole>{part.at, part.count}.Load(row);
  if constexpr (std::is_same_v<T, float>) {
    return hn::PromoteTo(Doubles(), values);
  } else {
    return values;
  }
}

// Adds the parts of four rows, `stride` apart. Only one addition joins each chain of dependencies.
template <class P, typename T>
HWY_INLINE void AddFour(P part, const T* a, const T* b, int64_t stride, hn::Vec<Doubles>& sum_a,
                        hn::Vec<Doubles>& sum_ab) {
  auto four_a = LoadWide(part, a);
  auto four_ab = four_a * LoadWide(part, b);
#pragma GCC unroll 3
  for (int i = 1; i < 4; ++i) {
    const auto next = LoadWide(part, a + i * stride);
    four_a += next;
    four_ab = hn::MulAdd(next, LoadWide(part, b + i * stride), four_ab);
  }
  sum_a += four_a;
  sum_ab += four_ab;
}

template <typename T>
void AddSums(const T* a, const T* b, int64_t n, double* total_a, double* total_ab) {
  const Doubles d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  auto sum_a = hn::Zero(d);
  auto sum_ab = hn::Zero(d);
  int64_t i = 0;
  for (; i + 4 * kLanes <= n; i += 4 * kLanes) {
    AddFour(Part<Doubles, true>{i, kLanes}, a, b, kLanes, sum_a, sum_ab);
  }
  ForEachPart(d, n - i, [&](auto part) TF_INLINE_BODY {
    sum_a += LoadWide(part, a + i);
    sum_ab = hn::MulAdd(LoadWide(part, a + i), LoadWide(part, b + i), sum_ab);
  });
  *total_a += hn::ReduceSum(d, sum_a);
  *total_ab += hn::ReduceSum(d, sum_ab);
}

void AddColumnSums(const float* a, const float* b, int64_t rows, int64_t n, double* total_a,
                   double* total_ab) {
  while (rows > 0) {
    const int64_t taken = rows >= 4 ? 4 : 1;
    ForEachPart(Doubles(), n, [&](auto part) TF_INLINE_BODY {
      auto sum_a = part.Load(total_a);
      auto sum_ab = part.Load(total_ab);
      if (taken == 4) {
        AddFour(part, a, b, n, sum_a, sum_ab);
      } else {
        sum_a += LoadWide(part, a);
        sum_ab = hn::MulAdd(LoadWide(part, a), LoadWide(part, b), sum_ab);
      }
      part.Store(sum_a, total_a);
      part.Store(sum_ab, total_ab);
    });
    rows -= taken;
    a += taken * n;
    b += taken * n;
  }
}

void MapColumns(const AffineMap& given, const float* x, const float* y, int64_t rows, int64_t n,
                float* out) {
  const AffineMap map = given;  // Stores through `out` cannot change a copy.
  for (int64_t at = 0; at < rows * n; at += n) {
    ForEachPart(Floats(), n, [&](auto part) TF_INLINE_BODY {
      auto value = hn::MulAdd(part.Load(x + at) - part.Load(map.center), part.Load(map.x_factor),
                              part.Load(map.offset));
      if (y != nullptr) value = hn::MulAdd(part.Load(y + at), part.Load(map.y_factor), value);
      part.Store(value, out + at);
    });
  }
}

void MapRow(const AffineMap& map, int64_t channel, const float* x, const float* y, int64_t n,
            float* out) {
  const Floats d;
  const auto center = hn::Set(d, map.center[channel]);
  const auto x_factor = hn::Set(d, map.x_factor[channel]);
  const auto y_factor = hn::Set(d, y == nullptr ? 0 : map.y_factor[channel]);
  const auto offset = hn::Set(d, map.offset[channel]);
  ForEachPart(d, n, [&](auto part) TF_INLINE_BODY {
    const auto value = hn::MulAdd(part.Load(x) - center, x_factor, offset);
    part.Store(y == nullptr ? value : hn::MulAdd(part.Load(y), y_factor, value), out);
  });
}

void Raise(float* x, int64_t n, float exponent) {
  const Floats d;
  ForEachPart(d, n, [&](auto part) TF_INLINE_BODY {
    const auto base = part.Load(x);
    if (exponent == -0.5F || exponent == -0.75F) {  // The usual ones.
      const auto root = hn::Sqrt(base);
      part.Store(hn::Set(d, 1) / (exponent == -0.5F ? root : root * hn::Sqrt(root)), x);
    } else {
      part.Store(vec::Exp(vec::Log(base) * hn::Set(d, exponent)), x);
    }
  });
}

#undef TF_INLINE_BODY

template <typename T>
constexpr RowLoops<T> kRowLoops = {Softmax<T>, LogSoftmax<T>, CrossEntropy<T>, AddSums<T>};

NnLoops MakeNnLoops() {
  return {kRowLoops<float>, kRowLoops<double>, {AddColumnSums, MapColumns, MapRow, Raise}};
}

}  // namespace
}  // namespace headrace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace headrace {

HWY_EXPORT(MakeNnLoops);

const NnLoops& GetNnLoops() {
  static const NnLoops loops = HWY_DYNAMIC_DISPATCH(MakeNnLoops)();
  return loops;
}

}  // namespace headrace
#endif
