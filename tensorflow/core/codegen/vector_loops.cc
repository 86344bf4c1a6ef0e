// The loops that are written with Highway, compiled once for each instruction set.

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

#include "tensorflow/core/codegen/loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tensorflow/core/codegen/vector_loops.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "hwy/contrib/math/math-inl.h"
#include "tensorflow/core/codegen/vector_math-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace headrace::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;
using V = hn::Vec<Floats>;
constexpr int64_t kLanes = hn::MaxLanes(Floats());

// The primitive table's spelling of a constant.
HWY_INLINE V k(double value) { return hn::Set(Floats(), static_cast<float>(value)); }  // NOLINT

// Functions that leave their rare cases to <cmath>.
namespace vec {

HWY_NOINLINE V EachLane(float (*function)(float, float), V x, V y) {
  std::array<float, kLanes> xs;
  std::array<float, kLanes> ys;
  hn::StoreU(x, Floats(), xs.data());
  hn::StoreU(y, Floats(), ys.data());
  for (int i = 0; i < kLanes; ++i) xs[i] = function(xs[i], ys[i]);
  return hn::LoadU(Floats(), xs.data());
}

HWY_INLINE V Power(V x, V y) {
  if (hn::AllTrue(Floats(), y == k(2))) return x * x;
  if (hn::AllTrue(Floats(), y == k(1))) return x;  // As in the gradient of a square.
  if (hn::AllTrue(Floats(), y == k(3))) return x * x * x;
  if (hn::AllTrue(Floats(), hn::And(hn::Abs(y) == k(0.5), x >= k(0)))) {
    const V root = hn::Sqrt(hn::Abs(x));
    return hn::IfThenElse(y > k(0), root, k(1) / root);
  }
  return EachLane(powf, x, y);
}

// Highway's reduction of an angle is accurate only so far.
HWY_INLINE bool AreModestAngles(V x) { return hn::AllTrue(Floats(), hn::Abs(x) < k(30000)); }

HWY_INLINE V Sine(V x) {
  if (AreModestAngles(x)) return hn::Sin(Floats(), x);
  return EachLane([](float angle, float) { return std::sin(angle); }, x, x);
}

HWY_INLINE V Cosine(V x) {
  if (AreModestAngles(x)) return hn::Cos(Floats(), x);
  return EachLane([](float angle, float) { return std::cos(angle); }, x, x);
}

}  // namespace vec

namespace table {
#define PRIMITIVE(name, arity, types, cost, scalar, vector)                                     \
  struct name {                                                                                 \
    static constexpr int kArity = arity;                                                        \
    static HWY_INLINE auto Apply([[maybe_unused]] V x, [[maybe_unused]] V y) { return vector; } \
  };
#include "tensorflow/core/codegen/primitives.def"
#undef PRIMITIVE
}  // namespace table

// These move a whole vector, or only its first `count` lanes.
template <bool kWhole, class D>
HWY_INLINE hn::Vec<D> LoadLanes(D d, const void* data, int64_t at, int64_t count) {
  const auto* from = static_cast<const hn::TFromD<D>*>(data) + at;
  if constexpr (kWhole) return hn::LoadU(d, from);
  return hn::LoadN(d, from, count);
}

template <bool kWhole, class Vector>
HWY_INLINE void StoreLanes(Vector value, void* data, int64_t at, int64_t count) {
  auto* to = static_cast<hn::TFromV<Vector>*>(data) + at;
  if constexpr (kWhole) {
    hn::StoreU(value, hn::DFromV<Vector>(), to);
  } else {
    hn::StoreN(value, hn::DFromV<Vector>(), to, count);
  }
}

HWY_INLINE V AsElements(V value) { return value; }
HWY_INLINE auto AsElements(hn::Mask<Floats> mask) {
  const hn::RebindToSigned<Floats> ints;
  return hn::DemoteTo(hn::Rebind<int8_t, Floats>(),
                      hn::IfThenElseZero(hn::RebindMask(ints, mask), hn::Set(ints, 1)));
}

template <typename P, Form kForm, bool kWhole>
HWY_INLINE void MapLanes(const void* x, const void* y, V single, void* out, int64_t at,
                         int64_t count) {
  const V a = kForm == kScalarX ? single : LoadLanes<kWhole>(Floats(), x, at, count);
  const V b =
      kForm == kScalarY || P::kArity == 1 ? single : LoadLanes<kWhole>(Floats(), y, at, count);
  StoreLanes<kWhole>(AsElements(P::Apply(a, b)), out, at, count);
}

template <typename P, Form kForm>
const char* MapFloats(const void* x, const void* y, void* out, int64_t n) {
  const V single =
      k(kForm == kContiguous ? 0 : *static_cast<const float*>(kForm == kScalarX ? x : y));
  int64_t i = 0;
  for (; i + kLanes <= n; i += kLanes) MapLanes<P, kForm, true>(x, y, single, out, i, kLanes);
  if (i < n) MapLanes<P, kForm, false>(x, y, single, out, i, n - i);
  return nullptr;
}

template <typename P>
Loops LoopsOf() {
  if constexpr (std::is_null_pointer_v<decltype(P::Apply(V(), V()))>) {
    return {};
  } else if constexpr (P::kArity == 1) {
    return {MapFloats<P, kContiguous>};
  } else {
    return {MapFloats<P, kContiguous>, MapFloats<P, kScalarX>, MapFloats<P, kScalarY>};
  }
}

Loops FindLoops(std::string_view primitive) {
#define PRIMITIVE(name, ...) \
  if (primitive == #name) return LoopsOf<table::name>();
#include "tensorflow/core/codegen/primitives.def"
#undef PRIMITIVE
  return {};
}

template <Reduction kKind, class Vector>
HWY_INLINE Vector Combine(Vector x, Vector y) {
  if constexpr (kKind == Reduction::kSum) return x + y;
  if constexpr (kKind == Reduction::kProduct) return x * y;
  if constexpr (kKind == Reduction::kMax) return vec::Maximum(x, y);
  if constexpr (kKind == Reduction::kMin) return vec::Minimum(x, y);
}

template <Reduction kKind>
constexpr double kNeutral = kKind == Reduction::kSum       ? 0
                            : kKind == Reduction::kProduct ? 1
                            : kKind == Reduction::kMax     ? -HUGE_VAL
                                                           : HUGE_VAL;

template <Reduction kKind, class Vector>
HWY_INLINE auto CombineLanes(Vector x) {
  if constexpr (hn::MaxLanes(hn::DFromV<Vector>()) == 1) {
    return hn::GetLane(x);
  } else {
    const hn::Half<hn::DFromV<Vector>> half;
    return CombineLanes<kKind>(Combine<kKind>(hn::LowerHalf(half, x), hn::UpperHalf(half, x)));
  }
}

// Four vectors, `stride` elements apart, as one. Only the result joins a chain of dependencies.
template <Reduction kKind, bool kWhole, class D>
HWY_INLINE hn::Vec<D> CombineFour(D d, const hn::TFromD<D>* x, int64_t stride, int64_t count) {
  return Combine<kKind>(
      Combine<kKind>(LoadLanes<kWhole>(d, x, 0, count), LoadLanes<kWhole>(d, x, stride, count)),
      Combine<kKind>(LoadLanes<kWhole>(d, x, 2 * stride, count),
                     LoadLanes<kWhole>(d, x, 3 * stride, count)));
}

template <Reduction kKind, typename T>
void ReduceRows(const void* data, int64_t rows, int64_t columns, void* out) {
  const hn::ScalableTag<T> d;
  constexpr int64_t kStep = hn::MaxLanes(d);
  const auto neutral = hn::Set(d, static_cast<T>(kNeutral<kKind>));
  const T* x = static_cast<const T*>(data);
  for (int64_t row = 0; row < rows; ++row, x += columns) {
    auto total = neutral;
    int64_t i = 0;
    for (; i + 4 * kStep <= columns; i += 4 * kStep) {
      total = Combine<kKind>(total, CombineFour<kKind, true>(d, x + i, kStep, kStep));
    }
    for (; i + kStep <= columns; i += kStep) total = Combine<kKind>(total, hn::LoadU(d, x + i));
    if (i < columns) total = Combine<kKind>(total, hn::LoadNOr(neutral, d, x + i, columns - i));
    static_cast<T*>(out)[row] = CombineLanes<kKind>(total);
  }
}

// Combines four rows, or one, with `totals`.
template <Reduction kKind, bool kWhole, typename T>
HWY_INLINE void Accumulate(const T* x, bool four, int64_t stride, T* totals, int64_t count) {
  const hn::ScalableTag<T> d;
  const auto next =
      four ? CombineFour<kKind, kWhole>(d, x, stride, count) : LoadLanes<kWhole>(d, x, 0, count);
  StoreLanes<kWhole>(Combine<kKind>(LoadLanes<kWhole>(d, totals, 0, count), next), totals, 0,
                     count);
}

template <Reduction kKind, typename T>
void ReduceColumns(const void* data, int64_t rows, int64_t columns, int64_t stride, void* out) {
  constexpr int64_t kStep = hn::MaxLanes(hn::ScalableTag<T>());
  T* totals = static_cast<T*>(out);
  std::memcpy(totals, data, columns * sizeof(T));
  for (int64_t row = 1; row < rows;) {
    const T* x = static_cast<const T*>(data) + row * stride;
    const bool four = row + 4 <= rows;
    int64_t i = 0;
    for (; i + kStep <= columns; i += kStep) {
      Accumulate<kKind, true>(x + i, four, stride, totals + i, kStep);
    }
    if (i < columns) Accumulate<kKind, false>(x + i, four, stride, totals + i, columns - i);
    row += four ? 4 : 1;
  }
}

template <Reduction kKind>
ReductionLoops ReductionLoopsOf(bool is_double) {
  if (is_double) return {ReduceRows<kKind, double>, ReduceColumns<kKind, double>};
  return {ReduceRows<kKind, float>, ReduceColumns<kKind, float>};
}

ReductionLoops FindReduction(Reduction reduction, bool is_double) {
  if (reduction == Reduction::kSum) return ReductionLoopsOf<Reduction::kSum>(is_double);
  if (reduction == Reduction::kProduct) return ReductionLoopsOf<Reduction::kProduct>(is_double);
  if (reduction == Reduction::kMax) return ReductionLoopsOf<Reduction::kMax>(is_double);
  if (reduction == Reduction::kMin) return ReductionLoopsOf<Reduction::kMin>(is_double);
  return {};
}

#if HWY_TARGET <= HWY_AVX2  // The baseline has no instructions for these.
using Halves = hn::Rebind<hwy::float16_t, Floats>;

const char* FloatsToHalves(const void* x, const void*, void* out, int64_t n) {
  for (int64_t i = 0; i < n; i += kLanes) {
    const V floats = LoadLanes<false>(Floats(), x, i, n - i);
    StoreLanes<false>(hn::DemoteTo(Halves(), floats), out, i, n - i);
  }
  return nullptr;
}

const char* HalvesToFloats(const void* x, const void*, void* out, int64_t n) {
  for (int64_t i = 0; i < n; i += kLanes) {
    const auto halves = LoadLanes<false>(Halves(), x, i, n - i);
    StoreLanes<false>(hn::PromoteTo(Floats(), halves), out, i, n - i);
  }
  return nullptr;
}

Loop FindHalfConverter(bool to_half) { return to_half ? FloatsToHalves : HalvesToFloats; }
#else
Loop FindHalfConverter(bool) { return nullptr; }
#endif

}  // namespace headrace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace headrace {

HWY_EXPORT(FindLoops);
HWY_EXPORT(FindReduction);
HWY_EXPORT(FindHalfConverter);

Loops VectorLoops(std::string_view primitive) { return HWY_DYNAMIC_DISPATCH(FindLoops)(primitive); }

ReductionLoops VectorReductionLoops(Reduction reduction, bool is_double) {
  return HWY_DYNAMIC_DISPATCH(FindReduction)(reduction, is_double);
}

Loop VectorHalfConverter(bool to_half) { return HWY_DYNAMIC_DISPATCH(FindHalfConverter)(to_half); }

}  // namespace headrace
#endif
