#include "tensorflow/core/codegen/doubles/double_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tensorflow/core/codegen/doubles/double_loops.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "tensorflow/core/codegen/doubles/double_math-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace headrace::HWY_NAMESPACE {

template <wide::V (*kFunction)(wide::V)>
const char* MapDoubles(const void* x, const void*, void* out, int64_t n) {
  namespace hn = hwy::HWY_NAMESPACE;
  const wide::D d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  const auto* from = static_cast<const double*>(x);
  auto* to = static_cast<double*>(out);
  int64_t i = 0;
  for (; i + kLanes <= n; i += kLanes) hn::StoreU(kFunction(hn::LoadU(d, from + i)), d, to + i);
  if (i < n) hn::StoreN(kFunction(hn::LoadN(d, from + i, n - i)), d, to + i, n - i);
  return nullptr;
}

DoubleLoop DoubleLoopOf(std::string_view primitive) {
  if (primitive == "Exp") return MapDoubles<wide::Exp>;
  if (primitive == "Log") return MapDoubles<wide::Log>;
  if (primitive == "Log1p") return MapDoubles<wide::Log1p>;
  if (primitive == "Sigmoid") return MapDoubles<wide::Sigmoid>;
  if (primitive == "Softplus") return MapDoubles<wide::Softplus>;
  if (primitive == "Tanh") return MapDoubles<wide::Tanh>;
  return nullptr;
}

}  // namespace headrace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace headrace {

HWY_EXPORT(DoubleLoopOf);

DoubleLoop FindDoubleLoop(std::string_view primitive) {
  return HWY_DYNAMIC_DISPATCH(DoubleLoopOf)(primitive);
}

}  // namespace headrace
#endif
