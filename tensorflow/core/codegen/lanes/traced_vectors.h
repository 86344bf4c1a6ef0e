// A stand-in for the part of Highway that the pointwise primitives use. Its vectors compute
// nothing: each operation appends to a LaneBuilder. So one definition of, say, tanh serves both the
// plain kernels and the generated code.
#pragma once

#include <cmath>
#include <cstring>
#include <type_traits>

#include "tensorflow/core/codegen/lanes/lane_code.h"

namespace hwy::traced {

using headrace::LaneOp;

inline thread_local headrace::LaneBuilder* builder = nullptr;

// T is float, int32_t, or bool for a mask.
template <typename Lane>
struct Vector {
  using T = Lane;
  headrace::LaneValue value;
};
template <typename Lane>
struct Tag {
  using T = Lane;
};
using Floats = Vector<float>;
using Ints = Vector<int32_t>;
using Mask = Vector<bool>;

template <class V>
using TFromV = typename V::T;
template <class V>
using DFromV = Tag<TFromV<V>>;
template <class D>
using VFromD = Vector<typename D::T>;
template <class D>
using RebindToSigned = Tag<int32_t>;

template <typename T, class... V>
Vector<T> Trace(LaneOp op, V... inputs) {
  return {builder->Add(op, inputs.value...)};
}
template <typename T, class... V>
Vector<T> TraceNumbered(LaneOp op, uint32_t number, V... inputs) {
  return {builder->AddNumbered(op, number, inputs.value...)};
}

template <typename T, typename Number>
Vector<T> Set(Tag<T>, Number number) {
  const auto value = static_cast<T>(number);
  uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof(bits));
  return {builder->Constant(bits)};
}
template <typename T>
Vector<T> Zero(Tag<T> d) {
  return Set(d, 0);
}
inline Floats Inf(Tag<float> d) { return Set(d, INFINITY); }
inline Floats NaN(Tag<float> d) { return Set(d, NAN); }
inline Floats SignBit() { return Set(Tag<float>(), -0.0F); }

template <typename T, class V>
Vector<T> BitCast(Tag<T>, V x) {
  return {x.value};
}
inline Floats ConvertTo(Tag<float>, Ints x) { return Trace<float>(LaneOp::kToFloat, x); }
inline Ints NearestInt(Floats x) { return Trace<int32_t>(LaneOp::kToNearestInt, x); }

#define TF_TRACE_BINARY(Result, name, V, op) \
  inline Result name(V a, V b) { return Trace<Result::T>(LaneOp::op, a, b); }
TF_TRACE_BINARY(Floats, operator+, Floats, kAdd)
TF_TRACE_BINARY(Floats, operator-, Floats, kSub)
TF_TRACE_BINARY(Floats, operator*, Floats, kMul)
TF_TRACE_BINARY(Floats, operator/, Floats, kDiv)
TF_TRACE_BINARY(Floats, Min, Floats, kMin)
TF_TRACE_BINARY(Floats, Max, Floats, kMax)
TF_TRACE_BINARY(Ints, operator+, Ints, kIntAdd)
TF_TRACE_BINARY(Ints, operator-, Ints, kIntSub)
TF_TRACE_BINARY(Ints, operator*, Ints, kIntMul)
TF_TRACE_BINARY(Mask, operator==, Ints, kIntEqual)
TF_TRACE_BINARY(Mask, operator>, Ints, kIntGreater)
TF_TRACE_BINARY(Mask, And, Mask, kAnd)
TF_TRACE_BINARY(Mask, Or, Mask, kOr)
TF_TRACE_BINARY(Mask, Xor, Mask, kXor)
#undef TF_TRACE_BINARY

inline Mask Compare(headrace::Comparison how, Floats a, Floats b) {
  return TraceNumbered<bool>(LaneOp::kCompare, how, a, b);
}
inline Mask operator==(Floats a, Floats b) { return Compare(headrace::kIsEqual, a, b); }
inline Mask operator<(Floats a, Floats b) { return Compare(headrace::kIsLess, a, b); }
inline Mask operator<=(Floats a, Floats b) { return Compare(headrace::kIsLessOrEqual, a, b); }
inline Mask operator>(Floats a, Floats b) { return b < a; }
inline Mask operator>=(Floats a, Floats b) { return b <= a; }
inline Mask Not(Mask x) { return Xor(x, {builder->Constant(~0U)}); }

template <typename T>
Vector<T> IfThenElse(Mask mask, Vector<T> yes, Vector<T> no) {
  return Trace<T>(LaneOp::kSelect, mask, yes, no);
}
template <typename T>
Vector<T> IfThenElseZero(Mask mask, Vector<T> yes) {
  return Trace<T>(LaneOp::kAnd, mask, yes);
}
template <typename T>
Vector<T> IfThenZeroElse(Mask mask, Vector<T> no) {
  return Trace<T>(LaneOp::kAndNot, mask, no);
}

template <int kBits>
Ints ShiftLeft(Ints x) {
  return TraceNumbered<int32_t>(LaneOp::kShiftLeft, kBits, x);
}
template <int kBits>
Ints ShiftRight(Ints x) {
  return TraceNumbered<int32_t>(LaneOp::kShiftRight, kBits, x);
}

inline Floats MulAdd(Floats a, Floats b, Floats c) {
  return Trace<float>(LaneOp::kMulAdd, a, b, c);
}
inline Floats NegMulAdd(Floats a, Floats b, Floats c) {
  return Trace<float>(LaneOp::kNegMulAdd, a, b, c);
}
inline Floats Sqrt(Floats x) { return Trace<float>(LaneOp::kSqrt, x); }
inline Floats Neg(Floats x) { return Trace<float>(LaneOp::kXor, x, SignBit()); }
inline Floats Abs(Floats x) {
  return Trace<float>(LaneOp::kAnd, x, Set(Tag<int32_t>(), INT32_MAX));
}
inline Floats CopySignToAbs(Floats size, Floats sign) {
  return Trace<float>(LaneOp::kOr, size, Trace<float>(LaneOp::kAnd, sign, SignBit()));
}
inline Floats Rounded(headrace::Rounding how, Floats x) {
  return TraceNumbered<float>(LaneOp::kRound, how, x);
}
inline Floats Round(Floats x) { return Rounded(headrace::kRoundToEven, x); }
inline Floats Floor(Floats x) { return Rounded(headrace::kRoundDown, x); }
inline Floats Ceil(Floats x) { return Rounded(headrace::kRoundUp, x); }

inline Mask IsNaN(Floats x) { return Compare(headrace::kIsUnordered, x, x); }
inline Mask IsInf(Floats x) { return Abs(x) == Inf({}); }
inline Mask IsFinite(Floats x) { return Abs(x) < Inf({}); }

}  // namespace hwy::traced
