// The loops of product_loops.h, compiled once for each instruction set.

#include "tensorflow/core/kernels/sparse/product_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tensorflow/core/kernels/sparse/product_loops.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace headrace::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Sets kVectors vectors of a row, from column `at`. The sums stay in registers until they are done.
template <int kVectors, typename T>
HWY_INLINE void MultiplyStrip(const SparseProduct<T>& p, int64_t row, int64_t at) {
  const hn::ScalableTag<T> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  hn::Vec<decltype(d)> sums[kVectors];
  for (auto& sum : sums) sum = hn::Zero(d);
  for (int64_t i = p.starts[row]; i < p.starts[row + 1]; ++i) {
    const auto value = hn::Set(d, p.values[i]);
    const T* b = p.b + p.columns[i] * p.width + at;
#pragma GCC unroll 8
    for (int v = 0; v < kVectors; ++v) {
      sums[v] = hn::MulAdd(value, hn::LoadU(d, b + v * kLanes), sums[v]);
    }
  }
#pragma GCC unroll 8
  for (int v = 0; v < kVectors; ++v) {
    hn::StoreU(sums[v], d, p.out + row * p.width + at + v * kLanes);
  }
}

// Sets a row that is narrower than a vector.
template <typename T>
HWY_INLINE void MultiplyNarrow(const SparseProduct<T>& p, int64_t row) {
  const hn::ScalableTag<T> d;
  auto sum = hn::Zero(d);
  for (int64_t i = p.starts[row]; i < p.starts[row + 1]; ++i) {
    const auto b = hn::LoadN(d, p.b + p.columns[i] * p.width, p.width);
    sum = hn::MulAdd(hn::Set(d, p.values[i]), b, sum);
  }
  hn::StoreN(sum, d, p.out + row * p.width, p.width);
}

template <typename T>
HWY_INLINE void MultiplyRows(const SparseProduct<T> p, int64_t begin, int64_t end) {
  constexpr int64_t kLanes = hn::MaxLanes(hn::ScalableTag<T>());
  for (int64_t row = begin; row < end; ++row) {
    if (p.width < kLanes) {
      MultiplyNarrow(p, row);
      continue;
    }
    int64_t at = 0;
    for (; at + 8 * kLanes <= p.width; at += 8 * kLanes) MultiplyStrip<8>(p, row, at);
    for (; at + 2 * kLanes <= p.width; at += 2 * kLanes) MultiplyStrip<2>(p, row, at);
    // The last vector may overlap the one before it.
    for (; at < p.width; at += kLanes) MultiplyStrip<1>(p, row, HWY_MIN(at, p.width - kLanes));
  }
}

void MultiplyFloatRows(const SparseProduct<float>& product, int64_t begin, int64_t end) {
  MultiplyRows(product, begin, end);
}

void MultiplyDoubleRows(const SparseProduct<double>& product, int64_t begin, int64_t end) {
  MultiplyRows(product, begin, end);
}

}  // namespace
}  // namespace headrace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace headrace {

HWY_EXPORT(MultiplyFloatRows);
HWY_EXPORT(MultiplyDoubleRows);

void MultiplySparseRows(const SparseProduct<float>& product, int64_t begin, int64_t end) {
  HWY_DYNAMIC_DISPATCH(MultiplyFloatRows)(product, begin, end);
}

void MultiplySparseRows(const SparseProduct<double>& product, int64_t begin, int64_t end) {
  HWY_DYNAMIC_DISPATCH(MultiplyDoubleRows)(product, begin, end);
}

}  // namespace headrace
#endif
