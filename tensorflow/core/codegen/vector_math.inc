// Elementary functions on vectors. Include this in a namespace `vec`, where `hn` names Highway or
// its stand-in, lanes/traced_vectors.h: so use only operations that both have.
//
// Each is within 4 ULP, treats NaN and infinity as <cmath> does, and takes denormals for zero. They
// rely on x86's Min and Max, which yield their second operand if either is NaN.

// `value` in every lane of a vector like the first argument.
template <class V>
HWY_INLINE V Splat(V /*like*/, double value) {
  return hn::Set(hn::DFromV<V>(), static_cast<hn::TFromV<V>>(value));
}

// NaN if either is. These two take any floating-point type.
template <class V>
HWY_INLINE V Maximum(V x, V y) {
  return hn::IfThenElse(hn::IsNaN(x), x, hn::Max(x, y));
}
template <class V>
HWY_INLINE V Minimum(V x, V y) {
  return hn::IfThenElse(hn::IsNaN(x), x, hn::Min(x, y));
}

// Keeps a NaN.
template <class V>
HWY_INLINE V Clamp(V x, double low, double high) {
  return hn::Min(Splat(x, high), hn::Max(Splat(x, low), x));
}

namespace internal {

// ln 2 in two parts, the first so short that its product with any exponent is exact.
inline constexpr double kLn2High = 0.693359375;
inline constexpr double kLn2Low = 0.6931471805599453 - kLn2High;

template <class V>
using Ints = hn::VFromD<hn::RebindToSigned<hn::DFromV<V>>>;

// The highest power's coefficient comes first.
template <class V, typename... Coefficients>
HWY_INLINE V Polynomial(V x, double first, Coefficients... rest) {
  V value = Splat(x, first);
  ((value = hn::MulAdd(value, x, Splat(x, rest))), ...);
  return value;
}

// Splits e^x into 2^n (1 + m), with |m| < 0.42, and returns m.
template <class V>
HWY_INLINE V SplitExp(V x, Ints<V>& n) {
  n = hn::NearestInt(x * Splat(x, 1.4426950408889634));
  const V whole = hn::ConvertTo(hn::DFromV<V>(), n);
  V r = hn::NegMulAdd(whole, Splat(x, kLn2High), x);
  r = hn::NegMulAdd(whole, Splat(x, kLn2Low), r);
  // A least-squares fit of (e^r - 1 - r) / r^2 for |r| <= ln(2) / 2.
  const V p = Polynomial(r, 0.00139391823, 0.00836586908, 0.0416663835, 0.166665503, 0.500000004);
  return hn::MulAdd(p, r * r, r);
}

// 2^(n + kOffset), which must be a normal number.
template <class V, int kOffset = 0>
HWY_INLINE V PowerOfTwo(Ints<V> n) {
  const auto bias = hn::Set(hn::DFromV<Ints<V>>(), 127 + kOffset);
  return hn::BitCast(hn::DFromV<V>(), hn::ShiftLeft<23>(n + bias));
}

}  // namespace internal

template <class V>
HWY_INLINE V Exp(V x) {
  internal::Ints<V> n;
  const V m = internal::SplitExp(Clamp(x, -104, 89), n);
  // Scaling in two steps lets the result overflow or vanish by itself.
  const auto half = hn::ShiftRight<1>(n);
  const V scale = internal::PowerOfTwo<V>(half);
  return hn::MulAdd(m, scale, scale) * internal::PowerOfTwo<V>(n - half);
}

template <class V>
HWY_INLINE V Expm1(V x) {
  internal::Ints<V> n;
  const V m = internal::SplitExp(Clamp(x, -20, 89), n);
  const V scale = internal::PowerOfTwo<V, -1>(n);  // 2^n itself may be too large.
  const V half = hn::MulAdd(m, scale, scale - Splat(x, 0.5));
  return half + half;
}

template <class V>
HWY_INLINE V Log(V x) {
  const hn::DFromV<V> d;
  const hn::RebindToSigned<decltype(d)> di;
  // x = 2^k (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
  const auto bits = hn::BitCast(di, x);
  const auto k = hn::ShiftRight<23>(bits - hn::BitCast(di, Splat(x, 0.7071067811865476)));
  const V f = hn::BitCast(d, bits - hn::ShiftLeft<23>(k)) - Splat(x, 1);
  // ln(1 + f) = 2 atanh(s) = f - s (f - 2 s^2 / 3 - 2 s^4 / 5 - ...).
  const V s = f / (f + Splat(x, 2));
  const V z = s * s;
  const V p = internal::Polynomial(z, 2.0 / 9, 2.0 / 7, 2.0 / 5, 2.0 / 3);
  const V exponent = hn::ConvertTo(d, k);
  V y = hn::NegMulAdd(s, hn::NegMulAdd(p, z, f), f);
  y = hn::MulAdd(exponent, Splat(x, internal::kLn2Low), y);
  y = hn::MulAdd(exponent, Splat(x, internal::kLn2High), y);
  const V infinity = hn::Inf(d);
  const V outside = hn::IfThenElse(x == hn::Zero(d), hn::Neg(infinity), hn::NaN(d));
  return hn::IfThenElse(x > hn::Zero(d), hn::IfThenElse(x == infinity, x, y), outside);
}

template <class V>
HWY_INLINE V Log1p(V x) {
  const V sum = x + Splat(x, 1);
  const V correction = (x - (sum - Splat(x, 1))) / sum;  // For what rounding the sum lost.
  return vec::Log(sum) + hn::IfThenZeroElse(hn::IsNaN(correction), correction);
}

// With e^2|x| = s e^2y, c = y coth(y), a = (s - 1) / 2 and b = (s + 1) / 2, this is
// (a c + b y) / (b c + a y). That takes few steps in a row, and a recurrence waits for each.
template <class V>
HWY_INLINE V Tanh(V x) {
  const hn::DFromV<V> d;
  const V size = hn::Min(Splat(x, 10), hn::Abs(x));
  // Adding this rounds a number, and leaves in the last bits the exponent of s / 2.
  const V rounder = Splat(x, 0x1.8p23 + 126);
  const V rounded = hn::MulAdd(size, Splat(x, 2 * 1.4426950408889634), rounder);
  const V half_s =
      hn::BitCast(d, hn::ShiftLeft<23>(hn::BitCast(hn::RebindToSigned<decltype(d)>(), rounded)));
  const V y = hn::NegMulAdd(rounded - rounder, Splat(x, 0.6931471805599453 / 2), size);
  const V y2 = y * y;
  // A least-squares fit of (c - 1) / y^2 for |y| <= ln(2) / 4.
  const V fit = internal::Polynomial(y2, -0.0221413113, 0.333332657);
  const V a = half_s - Splat(x, 0.5);
  const V b = half_s + Splat(x, 0.5);
  const V shared = hn::MulAdd(b, y, a);  // So that its rounding error mostly cancels.
  const V top = hn::MulAdd(a * y2, fit, shared);
  const V bottom = hn::MulAdd(b * y2, fit, shared + (Splat(x, 1) - y));
  return hn::CopySignToAbs(top / bottom, x);
}

template <class V>
HWY_INLINE V Sigmoid(V x) {
  return Splat(x, 1) / (Splat(x, 1) + vec::Exp(hn::Neg(x)));
}

template <class V>
HWY_INLINE V Erf(V x) {
  const V one = Splat(x, 1);
  const V size = hn::Min(Splat(x, 4), hn::Abs(x));
  // Least-squares fits of erf(x) / x - 1 below 1, and of ln(1 - erf(x)) above.
  const V excess = internal::Polynomial(x * x, 7.88249711e-05, -0.000801885499, 0.00518931194,
                                        -0.0268543288, 0.112835975, -0.376126269, 0.128379166);
  const V log_rest = internal::Polynomial(size - one, 0.000167904428, -0.0017650675, 0.00981660523,
                                          -0.0414619432, -0.843126757, -2.63896621, -1.84960552);
  const V value =
      hn::IfThenElse(size >= one, one - vec::Exp(log_rest), hn::MulAdd(excess, size, size));
  return hn::CopySignToAbs(value, x);
}

// ln(1 + e^x)
template <class V>
HWY_INLINE V Softplus(V x) {
  return hn::Max(Splat(x, 0), x) + vec::Log1p(vec::Exp(hn::Neg(hn::Abs(x))));
}
