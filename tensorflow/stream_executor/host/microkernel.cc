#include "tensorflow/stream_executor/host/microkernel.h"

#include <algorithm>
#include <cstring>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tensorflow/stream_executor/host/microkernel.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace headrace::se::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
constexpr int64_t kLanes = hn::MaxLanes(hn::ScalableTag<T>());
template <typename T>
constexpr int64_t kWidth = 2 * kLanes<T>;
constexpr int kTileRows = Microkernel<float>::kRows;

// to[p][j] = from[j][p], for a 4 by 4 block.
HWY_INLINE void TransposeBlock(const float* from, int64_t stride, float* to) {
  const hn::Full128<float> d;
  const hn::Full128<uint64_t> pairs;
  const auto a = hn::LoadU(d, from);
  const auto b = hn::LoadU(d, from + stride);
  const auto c = hn::LoadU(d, from + 2 * stride);
  const auto e = hn::LoadU(d, from + 3 * stride);
  const auto ab_low = hn::BitCast(pairs, hn::InterleaveLower(d, a, b));
  const auto ab_high = hn::BitCast(pairs, hn::InterleaveUpper(d, a, b));
  const auto ce_low = hn::BitCast(pairs, hn::InterleaveLower(d, c, e));
  const auto ce_high = hn::BitCast(pairs, hn::InterleaveUpper(d, c, e));
  constexpr int64_t kRow = kWidth<float>;
  hn::StoreU(hn::BitCast(d, hn::InterleaveLower(pairs, ab_low, ce_low)), d, to);
  hn::StoreU(hn::BitCast(d, hn::InterleaveUpper(pairs, ab_low, ce_low)), d, to + kRow);
  hn::StoreU(hn::BitCast(d, hn::InterleaveLower(pairs, ab_high, ce_high)), d, to + 2 * kRow);
  hn::StoreU(hn::BitCast(d, hn::InterleaveUpper(pairs, ab_high, ce_high)), d, to + 3 * kRow);
}

template <typename T>
void PackTransposed(const RightOperand<T>& b, int64_t depth, T* panels) {
  for (int64_t first = 0; first < b.num_columns; first += kWidth<T>) {
    const int64_t width = std::min(kWidth<T>, b.num_columns - first);
    const T* from = b.data + first * b.column_stride;
    T* panel = panels + first * depth;
    int64_t p = 0;
    if constexpr (std::is_same_v<T, float>) {
      for (; width == kWidth<T> && p + 4 <= b.num_rows; p += 4) {
        for (int64_t j = 0; j < kWidth<T>; j += 4) {
          TransposeBlock(from + j * b.column_stride + p, b.column_stride,
                         panel + p * kWidth<T> + j);
        }
      }
    }
    for (; p < b.num_rows; ++p) {
      for (int64_t j = 0; j < kWidth<T>; ++j) {
        panel[p * kWidth<T> + j] = j < width ? from[j * b.column_stride + p] : 0;
      }
    }
  }
}

template <typename T>
void Pack(const RightOperand<T>& b, int64_t depth, T* panels) {
  if (b.column_stride != 1) return PackTransposed(b, depth, panels);
  const hn::ScalableTag<T> d;
  // A few rows at a time: reads stay sequential, and writes to the panels do not all fight for one
  // cache set.
  constexpr int64_t kRowsAtOnce = 8;
  for (int64_t top = 0; top < b.num_rows; top += kRowsAtOnce) {
    const int64_t bottom = std::min(top + kRowsAtOnce, b.num_rows);
    for (int64_t first = 0; first < b.num_columns; first += kWidth<T>) {
      const int64_t width = b.num_columns - first;
      for (int64_t p = top; p < bottom; ++p) {
        const T* from = b.data + p * b.row_stride + first;
        T* to = panels + first * depth + p * kWidth<T>;
        if (width >= kWidth<T>) {
          hn::StoreU(hn::LoadU(d, from), d, to);
          hn::StoreU(hn::LoadU(d, from + kLanes<T>), d, to + kLanes<T>);
        } else {
          const int64_t rest = std::max<int64_t>(width - kLanes<T>, 0);
          hn::StoreU(hn::LoadN(d, from, width), d, to);
          hn::StoreU(hn::LoadN(d, from + kLanes<T>, rest), d, to + kLanes<T>);
        }
      }
    }
  }
}

// Stores fewer lanes than the vector has. In halves, since a masked store is slow on some
// processors.
template <class V, typename T>
HWY_INLINE void StoreFew(V x, T* to, int64_t count) {
  if constexpr (hn::MaxLanes(hn::DFromV<V>()) > 1) {
    const hn::Half<hn::DFromV<V>> half;
    constexpr int64_t kHalf = hn::MaxLanes(half);
    if (count < kHalf) return StoreFew(hn::LowerHalf(half, x), to, count);
    hn::StoreU(hn::LowerHalf(half, x), half, to);
    if (count > kHalf) StoreFew(hn::UpperHalf(half, x), to + kHalf, count - kHalf);
  }
}

// What one strip of the result is made from.
template <typename T>
struct Strip {
  const T* rows[kTileRows];
  T* results[kTileRows];
  bool accumulate;

  // Part of the left operand that is needed soon. With column j of the first `ahead_columns` in
  // hand, `ahead_count` lines are fetched, `ahead_stride` apart, from ahead + j * ahead_step on.
  const T* ahead;
  int64_t ahead_columns = 0;
  int64_t ahead_step;
  int64_t ahead_count;
  int64_t ahead_stride;
};

// kRows rows of the result, across panels of which the first kVectors vectors are in use. `a`
// supplies all but its rows.
template <typename T, int kRows, int kVectors>
HWY_NOINLINE void MultiplyRows(const LeftOperand<T>& a, const Strip<T>& strip, const T* panel,
                               int64_t first, int64_t last) {
  const hn::ScalableTag<T> d;
  const T* rows[kRows];
  std::copy_n(strip.rows, kRows, rows);
  const int64_t step = a.step;
  const bool accumulate = strip.accumulate;
  for (; first < last; first += kWidth<T>) {
    for (int64_t i = 0; first < strip.ahead_columns && i < strip.ahead_count; ++i) {
      __builtin_prefetch(strip.ahead + first * strip.ahead_step + i * strip.ahead_stride, 0,
                         /*level 2*/ 2);
    }
    hn::Vec<decltype(d)> sums[kRows][kVectors];
#pragma GCC unroll 6
    for (int i = 0; i < kRows; ++i) {
      sums[i][0] = sums[i][kVectors - 1] = hn::Zero(d);
      __builtin_prefetch(strip.results[i] + first);
      if (kLanes<T> * sizeof(T) == 64) __builtin_prefetch(strip.results[i] + first + kLanes<T>);
    }
    for (int64_t segment = 0; segment < a.num_segments; ++segment) {
      int64_t at = a.segments[segment];
      const T* const end = panel + a.length * kWidth<T>;
#pragma GCC unroll 2
      for (; panel != end; panel += kWidth<T>, at += step) {
        const auto b_left = hn::LoadU(d, panel);
        const auto b_right = hn::LoadU(d, panel + kLanes<T>);
#pragma GCC unroll 6
        for (int i = 0; i < kRows; ++i) {
          const auto x = hn::Set(d, rows[i][at]);
          sums[i][0] = hn::MulAdd(x, b_left, sums[i][0]);
          if constexpr (kVectors == 2) sums[i][1] = hn::MulAdd(x, b_right, sums[i][1]);
        }
      }
    }
    const int64_t rest = last - first - (kVectors - 1) * kLanes<T>;
#pragma GCC unroll 6
    for (int i = 0; i < kRows; ++i) {
      T* c = strip.results[i] + first;
      if constexpr (kVectors == 2) {
        hn::StoreU(accumulate ? sums[i][0] + hn::LoadU(d, c) : sums[i][0], d, c);
        c += kLanes<T>;
      }
      const auto sum = sums[i][kVectors - 1];
      if (HWY_LIKELY(rest >= kLanes<T>)) {
        hn::StoreU(accumulate ? sum + hn::LoadU(d, c) : sum, d, c);
      } else {
        StoreFew(accumulate ? sum + hn::LoadN(d, c, rest) : sum, c, rest);
      }
    }
  }
}

template <typename T, int kRows>
void MultiplyStrip(const LeftOperand<T>& a, const Strip<T>& strip, const T* panels,
                   int64_t num_columns) {
  const int64_t rest = num_columns % kWidth<T>;
  const int64_t wide = rest <= kLanes<T> ? num_columns - rest : num_columns;
  if (wide > 0) MultiplyRows<T, kRows, 2>(a, strip, panels, 0, wide);
  if (wide == num_columns) return;
  MultiplyRows<T, kRows, 1>(a, strip, panels + wide * a.length * a.num_segments, wide, num_columns);
}

void Finish(const Epilogue& epilogue, const float* from, int64_t num_columns, float* to) {
  const hn::ScalableTag<float> d;
  const Epilogue e = epilogue;  // A copy that the stores cannot alias.
  const auto finish = [&](auto load) HWY_ATTR {
    auto x = load(from);
    if (e.scale != nullptr) x = x * load(e.scale);
    if (e.bias != nullptr) x = x + load(e.bias);
    if (e.addend != nullptr) x = x + load(e.addend);
    return hn::Min(hn::Set(d, e.high), hn::Max(hn::Set(d, e.low), x));
  };
  int64_t j = 0;
  for (; j + kLanes<float> <= num_columns; j += kLanes<float>) {
    hn::StoreU(finish([&](const float* row) HWY_ATTR { return hn::LoadU(d, row + j); }), d, to + j);
  }
  if (const int64_t rest = num_columns - j; rest > 0) {
    const auto load = [&](const float* row) HWY_ATTR { return hn::LoadN(d, row + j, rest); };
    StoreFew(finish(load), to + j, rest);
  }
}

// Has `strip` fetch the one that starts at row `next`; or, if rows lie side by side, the next cache
// line of each column.
template <typename T>
void LookAhead(const LeftOperand<T>& a, int64_t next, Strip<T>& strip) {
  constexpr int64_t kLine = 64 / sizeof(T);
  if (a.num_segments != 1 || (a.step != 1 && next % kLine >= kTileRows)) return;
  strip.ahead = a.data + a.rows[next] + a.segments[0] + (a.step == 1 ? 0 : kLine);
  strip.ahead_columns = a.length;
  strip.ahead_step = a.step;
  strip.ahead_count = a.step == 1 ? kTileRows : kWidth<T>;
  strip.ahead_stride = a.step == 1 ? a.rows[next] - a.rows[next - 1] : a.step;
}

template <typename T>
void Multiply(const LeftOperand<T>& a, const T* panels, int64_t num_columns, T* c, Offsets c_rows,
              bool accumulate, const Epilogue& epilogue) {
  const bool finishes = !epilogue.IsEmpty();
  constexpr decltype(&MultiplyStrip<T, 1>) kByHeight[] = {MultiplyStrip<T, 1>, MultiplyStrip<T, 2>,
                                                          MultiplyStrip<T, 3>, MultiplyStrip<T, 4>,
                                                          MultiplyStrip<T, 5>, MultiplyStrip<T, 6>};
  // Columns that lie a multiple of 512 bytes apart evict each other, so those are copied together.
  constexpr int64_t kLongestCopy = 512;
  const int64_t depth = a.length * a.num_segments;
  const bool thrashes = a.step * sizeof(T) % 512 == 0 && depth <= kLongestCopy;
  const LeftOperand<T> copied = {nullptr, {}, kTileRows, depth, kTileRows};
  T copy[kLongestCopy * kTileRows];

  for (int64_t top = 0; top < a.num_rows;) {
    // Two tiles of four keep the multipliers busier than one of six and one of two.
    const int64_t left = a.num_rows - top;
    const int64_t height = left == 7 || left == 8 ? 4 : std::min<int64_t>(left, kTileRows);
    Strip<T> strip;
    strip.accumulate = accumulate;
    auto& rows = strip.rows;
    auto& results = strip.results;
    bool copies = thrashes && height == kTileRows;
    for (int i = 0; i < height; ++i) {
      rows[i] = a.data + a.rows[top + i];
      results[i] = c + c_rows[top + i];
      copies &= rows[i] == rows[0] + i;
    }
    if (left > height && num_columns >= 4 * kWidth<T>) LookAhead(a, top + height, strip);
    if (copies) {
      T* to = copy;
      for (int64_t segment = 0; segment < a.num_segments; ++segment) {
        const T* from = rows[0] + a.segments[segment];
        for (int64_t p = 0; p < a.length; ++p, to += kTileRows, from += a.step) {
          std::memcpy(to, from, kTileRows * sizeof(T));
        }
      }
      for (int i = 0; i < kTileRows; ++i) rows[i] = copy + i;
    }
    kByHeight[height - 1](copies ? copied : a, strip, panels, num_columns);
    if constexpr (std::is_same_v<T, float>) {
      for (int i = 0; finishes && i < height; ++i) {
        Finish(epilogue.From(results[i] - c, 0), results[i], num_columns, results[i]);
      }
    }
    top += height;
  }
}

void GetFloatKernel(Microkernel<float>& out) {
  out = {kWidth<float>, Pack<float>, Multiply<float>, Finish};
}
void GetDoubleKernel(Microkernel<double>& out) {
  out = {kWidth<double>, Pack<double>, Multiply<double>, nullptr};
}

}  // namespace headrace::se::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace headrace::se {

HWY_EXPORT(GetFloatKernel);
HWY_EXPORT(GetDoubleKernel);

template <typename T>
const Microkernel<T>& Microkernel<T>::Get() {
  static const Microkernel best = [] {
    Microkernel kernel = {};
    if constexpr (std::is_same_v<T, float>) {
      HWY_DYNAMIC_DISPATCH(GetFloatKernel)(kernel);
    } else {
      HWY_DYNAMIC_DISPATCH(GetDoubleKernel)(kernel);
    }
    return kernel;
  }();
  return best;
}

template struct Microkernel<float>;
template struct Microkernel<double>;

}  // namespace headrace::se
#endif
