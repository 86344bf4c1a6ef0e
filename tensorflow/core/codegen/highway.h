// Limits Highway to three instruction sets: SSE2, AVX2 and AVX-512. Include it before any of
// Highway's own headers, in a source that its BUILD rule lists as `separate`:
//
//   #include "tensorflow/core/codegen/highway.h"
//   #define HWY_TARGET_INCLUDE "tensorflow/core/kernels/family/this_file.cc"
//   #include "hwy/foreach_target.h"  // Compiles this file again for each target.
//   #include "hwy/highway.h"
//   #include "tensorflow/core/codegen/vector_math-inl.h"
#pragma once

#define HWY_DISABLED_TARGETS (~(HWY_SSE2 | HWY_AVX2 | HWY_AVX3 | HWY_EMU128 | HWY_SCALAR))
