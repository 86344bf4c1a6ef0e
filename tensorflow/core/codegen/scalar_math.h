// The vocabulary of the `types` and `scalar` columns of primitives.def.
#pragma once

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "tensorflow/core/codegen/special_functions.h"
#include "tensorflow/core/framework/types.h"

namespace headrace::scalar {

inline constexpr TypeList<bool> kBools;
inline constexpr TypeList<std::string> kStrings;
inline constexpr TypeList<double> kDoubles;
inline constexpr TypeList<float, double> kFloats;
inline constexpr TypeList<complex128> kComplex;
inline constexpr TypeList<int32_t, int64_t, uint64_t> kIntegers;
inline constexpr auto kSigned = kFloats + kIndexTypes;
inline constexpr auto kReals = kFloats + kIntegers;
inline constexpr auto kInexact = kFloats + kComplex;
inline constexpr auto kNumbers = kReals + kComplex;

template <typename T>
inline constexpr bool kIsComplex = std::is_same_v<T, complex64> || std::is_same_v<T, complex128>;

inline constexpr const char* kDivisionByZero = "Integer division by zero";

template <typename T>
T Conjugate(T x) {
  if constexpr (kIsComplex<T>) return std::conj(x);
  return x;
}

// NaN if either is.
template <typename T>
T Larger(T x, T y) {
  return x > y || x != x ? x : y;
}
template <typename T>
T Smaller(T x, T y) {
  return x < y || x != x ? x : y;
}

// Integers round toward zero. The processor would trap on the least integer divided by -1.
template <typename T>
T Divide(T x, T y, const char*& fault) {
  if constexpr (std::is_integral_v<T>) {
    if (y == 0) {
      fault = kDivisionByZero;
      return 0;
    }
    if (std::is_signed_v<T> && y == T(-1)) return -x;
  }
  return x / y;
}

// Has the sign of x.
template <typename T>
T Remainder(T x, T y, const char*& fault) {
  if constexpr (std::is_integral_v<T>) {
    return x - Divide(x, y, fault) * y;
  } else {
    return std::fmod(x, y);
  }
}

template <typename T>
T FloorDivide(T x, T y, const char*& fault) {
  const T quotient = Divide(x, y, fault);
  if constexpr (std::is_integral_v<T>) {
    return quotient - (quotient * y != x && (x < 0) != (y < 0));
  } else {
    return std::floor(quotient);
  }
}

// Has the sign of y.
template <typename T>
T FloorModulo(T x, T y, const char*& fault) {
  const T remainder = Remainder(x, y, fault);
  return remainder != 0 && (remainder < 0) != (y < 0) ? remainder + y : remainder;
}

template <typename T>
T Truncate(T x) {
  if constexpr (std::is_floating_point_v<T>) return std::trunc(x);
  return x;
}

template <typename T>
T RoundToEven(T x) {
  if constexpr (std::is_floating_point_v<T>) return std::rint(x);
  return x;
}

template <typename T>
T Power(T x, T y, const char*& fault) {
  if constexpr (std::is_integral_v<T>) {
    if (y < 0) fault = "Integers to negative integer powers are not allowed";
    T result = 1;
    for (; y > 0; y /= 2, x *= x) result *= y % 2 == 1 ? x : 1;
    return result;
  } else {
    return y == T(0) ? T(1) : y == T(2) ? x * x : std::pow(x, y);
  }
}

template <typename T>
T SignOf(T x) {
  if constexpr (kIsComplex<T>) {
    return x == T(0) ? x : x / std::abs(x);
  } else {
    return (x > 0) - (x < 0);
  }
}

template <typename T>
T Logistic(T x) {
  return T(1) / (T(1) + std::exp(-x));
}

template <typename T>
T ExpMinusOne(T x) {
  if constexpr (kIsComplex<T>) {
    const double sine = std::sin(x.imag() / 2);
    return {std::expm1(x.real()) * std::cos(x.imag()) - 2 * sine * sine,
            std::exp(x.real()) * std::sin(x.imag())};
  } else {
    return std::expm1(x);
  }
}

template <typename T>
T LogOfOnePlus(T x) {
  if constexpr (kIsComplex<T>) {
    if (std::norm(x) > 0.25) return std::log(1.0 + x);
    return {std::log1p(2 * x.real() + std::norm(x)) / 2, std::arg(1.0 + x)};
  } else {
    return std::log1p(x);
  }
}

template <typename T>
std::make_unsigned_t<T> Unsigned(T x) {
  return x;
}

// Clamped to what is defined for the type.
template <typename T>
int ShiftCount(T count) {
  return static_cast<int>(std::clamp<T>(count, 0, 8 * sizeof(T) - 1));
}

}  // namespace headrace::scalar
