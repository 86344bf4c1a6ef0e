// Elementary functions on Highway vectors of double, in namespace headrace::HWY_NAMESPACE::wide.
// They follow the methods of vector_math-inl.h, with longer series, and make the same promises.

// Highway's include guard, which opens once per target.
#if defined(TENSORFLOW_CORE_CODEGEN_DOUBLE_MATH_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSORFLOW_CORE_CODEGEN_DOUBLE_MATH_INL_H_
#undef TENSORFLOW_CORE_CODEGEN_DOUBLE_MATH_INL_H_
#else
#define TENSORFLOW_CORE_CODEGEN_DOUBLE_MATH_INL_H_
#endif

#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace headrace::HWY_NAMESPACE::wide {

namespace hn = hwy::HWY_NAMESPACE;
using D = hn::ScalableTag<double>;
using V = hn::Vec<D>;

HWY_INLINE V Splat(double value) { return hn::Set(D(), value); }

namespace internal {

using Bits = hn::RebindToUnsigned<D>;

// ln 2 in two parts, the first so short that its product with any exponent is exact.
inline constexpr double kLn2High = 0.693359375;
inline constexpr double kLn2Low = -2.1219444005469058277e-4;

// Adding this rounds a small number to a whole one, and leaves that in the sum's low bits.
inline constexpr double kRounder = 0x1.8p52;

// The highest power's coefficient comes first.
template <typename... Coefficients>
HWY_INLINE V Polynomial(V x, double first, Coefficients... rest) {
  V value = Splat(first);
  ((value = hn::MulAdd(value, x, Splat(rest))), ...);
  return value;
}

HWY_INLINE V Rounded(V x) { return (x + Splat(kRounder)) - Splat(kRounder); }

// 2^n for about an integer `n`, which must make it a normal number.
HWY_INLINE V PowerOfTwo(V n) {
  return hn::BitCast(D(), hn::ShiftLeft<52>(hn::BitCast(Bits(), n + Splat(kRounder + 1023))));
}

// Clamps x, splits e^x into 2^n (1 + m), with |m| < 0.42, and returns m.
HWY_INLINE V SplitExp(V x, double low, double high, V& n) {
  x = hn::Min(Splat(high), hn::Max(Splat(low), x));
  n = Rounded(x * Splat(1.4426950408889634));
  const V r = hn::NegMulAdd(n, Splat(kLn2Low), hn::NegMulAdd(n, Splat(kLn2High), x));
  // Taylor's series for (e^r - 1 - r) / r^2, as two chains that run side by side.
  const V z = r * r;
  const V even =
      Polynomial(z, 1.0 / 479001600, 1.0 / 3628800, 1.0 / 40320, 1.0 / 720, 1.0 / 24, 0.5);
  const V odd =
      Polynomial(z, 1.0 / 6227020800, 1.0 / 39916800, 1.0 / 362880, 1.0 / 5040, 1.0 / 120, 1.0 / 6);
  return hn::MulAdd(hn::MulAdd(odd, r, even), z, r);
}

}  // namespace internal

HWY_INLINE V Exp(V x) {
  V n;
  const V m = internal::SplitExp(x, -746, 710, n);
  // Scaling in two steps lets the result overflow or vanish by itself.
  const V half = internal::Rounded(n * Splat(0.5));
  const V scale = internal::PowerOfTwo(half);
  return hn::MulAdd(m, scale, scale) * internal::PowerOfTwo(n - half);
}

HWY_INLINE V Log(V x) {
  using internal::Bits;
  // x = 2^k (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
  const auto one = hn::BitCast(Bits(), Splat(1));
  const auto shifted =
      hn::BitCast(Bits(), x) + one - hn::BitCast(Bits(), Splat(0.7071067811865476));
  const auto biased = hn::ShiftRight<52>(shifted);
  const V f = hn::BitCast(D(), hn::BitCast(Bits(), x) + one - hn::ShiftLeft<52>(biased)) - Splat(1);
  const V k = hn::Or(hn::BitCast(D(), biased), Splat(0x1p52)) - Splat(0x1p52 + 1023);
  // ln(1 + f) = 2 atanh(s) = f - s (f - 2 s^2 / 3 - 2 s^4 / 5 - ...).
  const V s = f / (f + Splat(2));
  const V z = s * s;
  const V p = internal::Polynomial(z, 2.0 / 21, 2.0 / 19, 2.0 / 17, 2.0 / 15, 2.0 / 13, 2.0 / 11,
                                   2.0 / 9, 2.0 / 7, 2.0 / 5, 2.0 / 3);
  V y = hn::NegMulAdd(s, hn::NegMulAdd(p, z, f), f);
  y = hn::MulAdd(k, Splat(internal::kLn2High), hn::MulAdd(k, Splat(internal::kLn2Low), y));
  const V outside = hn::IfThenElse(x == Splat(0), hn::Neg(hn::Inf(D())), hn::NaN(D()));
  return hn::IfThenElse(x > Splat(0), hn::IfThenElse(x == hn::Inf(D()), x, y), outside);
}

HWY_INLINE V Log1p(V x) {
  const V sum = x + Splat(1);
  const V correction = (x - (sum - Splat(1))) / sum;  // For what rounding the sum lost.
  return wide::Log(sum) + hn::IfThenZeroElse(hn::IsNaN(correction), correction);
}

HWY_INLINE V Tanh(V x) {
  V n;
  const V m = internal::SplitExp(hn::Abs(x + x), 0, 40, n);
  const V scale = internal::PowerOfTwo(n);
  const V e = hn::MulAdd(m, scale, scale - Splat(1));  // e^2|x| - 1
  return hn::CopySignToAbs(e / (e + Splat(2)), x);
}

HWY_INLINE V Sigmoid(V x) { return Splat(1) / (Splat(1) + wide::Exp(hn::Neg(x))); }

HWY_INLINE V Softplus(V x) {
  return hn::Max(Splat(0), x) + wide::Log1p(wide::Exp(hn::Neg(hn::Abs(x))));
}

}  // namespace headrace::HWY_NAMESPACE::wide
HWY_AFTER_NAMESPACE();

#endif  // The include guard.
