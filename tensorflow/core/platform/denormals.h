#pragma once

#include <xmmintrin.h>

namespace headrace {

// While it lives, this thread treats denormal numbers as zero; they are up to 100 times slower.
class ScopedFlushDenormals {
 public:
  ScopedFlushDenormals() { _mm_setcsr(saved_ | kFlushToZero | kDenormalsAreZero); }
  ~ScopedFlushDenormals() { _mm_setcsr(saved_); }
  ScopedFlushDenormals(const ScopedFlushDenormals&) = delete;
  ScopedFlushDenormals& operator=(const ScopedFlushDenormals&) = delete;

 private:
  static constexpr unsigned kFlushToZero = 1 << 15;
  static constexpr unsigned kDenormalsAreZero = 1 << 6;
  const unsigned saved_ = _mm_getcsr();
};

}  // namespace headrace
