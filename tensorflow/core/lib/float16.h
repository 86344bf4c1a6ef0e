// The two 16-bit floating-point formats. They are for storage: arithmetic goes through float.
#pragma once

#include <cstdint>

#include "absl/base/casts.h"

namespace headrace {

// IEEE 754 binary16.
class Half {
 public:
  Half() = default;
  template <typename Number>
  explicit Half(Number value) : value_(static_cast<_Float16>(value)) {}
  operator float() const { return value_; }  // NOLINT: widening is exact.

 private:
  _Float16 value_;
};

// The upper half of a float.
class BFloat16 {
 public:
  BFloat16() = default;
  template <typename Number>
  explicit BFloat16(Number value) : bits_(Round(static_cast<float>(value))) {}
  operator float() const { return absl::bit_cast<float>(uint32_t{bits_} << 16); }  // NOLINT

 private:
  // To nearest, ties to even. A NaN is kept apart, since the carry could make it infinite.
  static uint16_t Round(float value) {
    const auto bits = absl::bit_cast<uint32_t>(value);
    return value != value ? (bits >> 16) | 0x40 : (bits + 0x7fff + ((bits >> 16) & 1)) >> 16;
  }

  uint16_t bits_;
};

}  // namespace headrace
