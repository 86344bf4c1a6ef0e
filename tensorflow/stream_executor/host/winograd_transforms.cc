#include "tensorflow/stream_executor/host/winograd_transforms.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tensorflow/stream_executor/host/winograd_transforms.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace headrace::se::HWY_NAMESPACE::winograd {

namespace hn = hwy::HWY_NAMESPACE;
using D = hn::ScalableTag<float>;
using V = hn::Vec<D>;
constexpr int64_t kLanes = hn::MaxLanes(D());
constexpr int kTile = kWinogradTile;

// The points are 0, ±a, ±b and infinity. With ab near 1, no power of them is large, which keeps the
// rounding error near that of a plain sum.
constexpr float kA = 0.625;
constexpr float kB = 1.5;

HWY_INLINE V Times(float factor, V x) { return hn::Set(D(), factor) * x; }
HWY_INLINE V TimesPlus(float factor, V x, V y) { return hn::MulAdd(hn::Set(D(), factor), x, y); }

// With q the polynomial whose roots are all the finite points but one, the product of the pixels
// with the coefficients of q.
struct Spread {
  static constexpr int kIn = kTile;
  static constexpr int kOut = kTile;
  static HWY_INLINE void Apply(const V* x, V* y) {
    constexpr float kSum = kA * kA + kB * kB;
    constexpr float kProduct = kA * kA * kB * kB;
    y[0] = TimesPlus(kProduct, x[0], TimesPlus(-kSum, x[2], x[4]));
    y[5] = TimesPlus(kProduct, x[1], TimesPlus(-kSum, x[3], x[5]));
    Pair(kA, kB * kB, x, y + 1);
    Pair(kB, kA * kA, x, y + 3);
  }
  static HWY_INLINE void Pair(float point, float other_square, const V* x, V* y) {
    const V even = TimesPlus(-other_square, x[2], x[4]);
    const V odd = TimesPlus(-other_square, x[1], x[3]);
    y[0] = TimesPlus(point, odd, even);
    y[1] = TimesPlus(-point, odd, even);
  }
};

// What Spread leaves out: one over each q at its point.
constexpr float ScaleAt(int point) {
  constexpr float kGap = 2 * (kA * kA - kB * kB);
  constexpr float kValues[] = {kA * kA * kB * kB, kA * kA * kGap,  kA * kA * kGap,
                               -kB * kB * kGap,   -kB * kB * kGap, 1};
  return 1 / kValues[point];
}
constexpr float ScaleAt(int row, int column) { return ScaleAt(row) * ScaleAt(column); }

// A polynomial's values at the points.
template <int kTerms>
struct Evaluate {
  static constexpr int kIn = kTerms;
  static constexpr int kOut = kTile;
  static HWY_INLINE void Apply(const V* x, V* y) {
    y[0] = x[0];
    y[5] = x[kTerms - 1];
    Pair(kA, x, y + 1);
    Pair(kB, x, y + 3);
  }
  static HWY_INLINE void Pair(float point, const V* x, V* y) {
    const V even = EveryOther<0>(point * point, x);
    const V odd = EveryOther<1>(point * point, x);
    y[0] = TimesPlus(point, odd, even);
    y[1] = TimesPlus(-point, odd, even);
  }
  template <int kFirst>
  static HWY_INLINE V EveryOther(float square, const V* x) {
    if constexpr (kFirst + 2 < kTerms) {
      return TimesPlus(square, EveryOther<kFirst + 2>(square, x), x[kFirst]);
    } else {
      return x[kFirst];
    }
  }
};

// The transpose of Evaluate.
template <int kTerms>
struct Gather {
  static constexpr int kIn = kTile;
  static constexpr int kOut = kTerms;
  static HWY_INLINE void Apply(const V* x, V* y) {
    const V at_a[] = {x[1] + x[2], x[1] - x[2]};
    const V at_b[] = {x[3] + x[4], x[3] - x[4]};
    y[0] = x[0] + at_a[0] + at_b[0];
    float a = kA;
    float b = kB;
#pragma GCC unroll 4
    for (int i = 1; i < kTerms; ++i, a *= kA, b *= kB) {
      const V rest = i == kTerms - 1 ? TimesPlus(b, at_b[i % 2], x[5]) : Times(b, at_b[i % 2]);
      y[i] = TimesPlus(a, at_a[i % 2], rest);
    }
  }
};

// Applies a transform down the columns of a square, and then along the rows.
template <class Transform, class Load, class Store>
HWY_INLINE void OnSquare(Load load, Store store) {
  V half_done[Transform::kOut][Transform::kIn];
  V from[Transform::kIn];
  V to[Transform::kOut];
#pragma GCC unroll 6
  for (int j = 0; j < Transform::kIn; ++j) {
#pragma GCC unroll 6
    for (int i = 0; i < Transform::kIn; ++i) from[i] = load(i, j);
    Transform::Apply(from, to);
#pragma GCC unroll 6
    for (int i = 0; i < Transform::kOut; ++i) half_done[i][j] = to[i];
  }
#pragma GCC unroll 6
  for (int i = 0; i < Transform::kOut; ++i) {
    Transform::Apply(half_done[i], to);
#pragma GCC unroll 6
    for (int j = 0; j < Transform::kOut; ++j) store(i, j, to[j]);
  }
}

#define TF_LAMBDA HWY_ATTR __attribute__((always_inline))

// Stores come in order, so one pointer walks the planes.
struct StoreInOrder {
  HWY_INLINE void operator()(int, int, V x) {
    hn::StoreU(x, D(), to);
    to += stride;
  }

  float* to;
  int64_t stride;
};

void Input(const float* const* pixels, int64_t channels, Planes<float> to) {
  for (int64_t c = 0; c < channels; c += kLanes) {
    OnSquare<Spread>([&](int i, int j)
                         TF_LAMBDA { return hn::LoadU(D(), pixels[i * kTile + j] + c); },
                     StoreInOrder{to.data + c, to.stride});
  }
}

template <int kWindow>
void Filter(Planes<const float> taps, int64_t count, Planes<float> to) {
  for (int64_t c = 0; c < count; c += kLanes) {
    auto store = StoreInOrder{to.data + c, to.stride};
    OnSquare<Evaluate<kWindow>>(
        [&](int i, int j)
            TF_LAMBDA { return hn::LoadU(D(), taps.data + (i * kWindow + j) * taps.stride + c); },
        [&](int i, int j, V x) TF_LAMBDA { store(i, j, Times(ScaleAt(i, j), x)); });
  }
}

template <int kSide>
void Output(Planes<const float> from, int64_t channels, float* result, const int64_t* offsets,
            const Epilogue& epilogue) {
  const Epilogue e = epilogue;
  for (int64_t c = 0; c < channels; c += kLanes) {
    const V scale = e.scale != nullptr ? hn::LoadU(D(), e.scale + c) : hn::Set(D(), 1);
    const V bias = e.bias != nullptr ? hn::LoadU(D(), e.bias + c) : hn::Zero(D());
    OnSquare<Gather<kSide>>(
        [&](int i, int j)
            TF_LAMBDA { return hn::LoadU(D(), from.data + (i * kTile + j) * from.stride + c); },
        [&](int i, int j, V x) TF_LAMBDA {
          const int64_t at = offsets[i * kSide + j];
          if (at == WinogradTransforms::kOutside) return;
          x = hn::MulAdd(x, scale, bias);
          if (e.addend != nullptr) x = x + hn::LoadU(D(), e.addend + at + c);
          hn::StoreU(hn::Min(hn::Set(D(), e.high), hn::Max(hn::Set(D(), e.low), x)), D(),
                     result + at + c);
        });
  }
}

template <int kSide>
void OutputGradient(const float* const* pixels, int64_t channels, Planes<float> to, int64_t depth) {
  for (int64_t c = 0; c < channels; c += kLanes) {
    const int64_t in_panel = c % (2 * kLanes);
    OnSquare<Evaluate<kSide>>([&](int i, int j)
                                  TF_LAMBDA { return hn::LoadU(D(), pixels[i * kSide + j] + c); },
                              StoreInOrder{to.data + (c - in_panel) * depth + in_panel, to.stride});
  }
}

template <int kWindow>
void FilterGradient(Planes<const float> from, int64_t count, Planes<float> taps) {
  for (int64_t c = 0; c < count; c += kLanes) {
    const auto load = [&](int i, int j) TF_LAMBDA {
      return Times(ScaleAt(i, j), hn::LoadU(D(), from.data + (i * kTile + j) * from.stride + c));
    };
    OnSquare<Gather<kWindow>>(load, StoreInOrder{taps.data + c, taps.stride});
  }
}

#undef TF_LAMBDA

template <int kWindow, int kSide = kTile + 1 - kWindow>
constexpr WinogradTransforms kTransforms = {
    kLanes, Input, Filter<kWindow>, Output<kSide>, OutputGradient<kSide>, FilterGradient<kWindow>};

}  // namespace headrace::se::HWY_NAMESPACE::winograd

namespace headrace::se::HWY_NAMESPACE {

WinogradTransforms FindWinogradTransforms(int64_t window) {
  return window == 3 ? winograd::kTransforms<3> : winograd::kTransforms<5>;
}

}  // namespace headrace::se::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace headrace::se {

HWY_EXPORT(FindWinogradTransforms);

WinogradTransforms WinogradTransforms::For(int64_t window) {
  return HWY_DYNAMIC_DISPATCH(FindWinogradTransforms)(window);
}

}  // namespace headrace::se
#endif
