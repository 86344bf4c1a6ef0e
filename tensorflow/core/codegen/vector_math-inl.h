// The functions of vector_math.inc on Highway's vectors, in namespace headrace::HWY_NAMESPACE::vec.

// Highway's include guard, which opens once per target.
#if defined(TENSORFLOW_CORE_CODEGEN_VECTOR_MATH_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSORFLOW_CORE_CODEGEN_VECTOR_MATH_INL_H_
#undef TENSORFLOW_CORE_CODEGEN_VECTOR_MATH_INL_H_
#else
#define TENSORFLOW_CORE_CODEGEN_VECTOR_MATH_INL_H_
#endif

#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace headrace::HWY_NAMESPACE::vec {

namespace hn = hwy::HWY_NAMESPACE;

#include "tensorflow/core/codegen/vector_math.inc"

}  // namespace headrace::HWY_NAMESPACE::vec
HWY_AFTER_NAMESPACE();

#endif  // The include guard.
