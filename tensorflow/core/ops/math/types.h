// The sets of types that math ops share, as declarations of the attribute T.
#pragma once

#include <string_view>

namespace headrace::math_types {

inline constexpr std::string_view kWideFloat = "T: {float, double}";
inline constexpr std::string_view kFloat = "T: {bfloat16, half, float, double}";
inline constexpr std::string_view kInexact =
    "T: {bfloat16, half, float, double, complex64, complex128}";
inline constexpr std::string_view kSignedReal = "T: {bfloat16, half, float, double, int32, int64}";
inline constexpr std::string_view kSigned =
    "T: {bfloat16, half, float, double, int32, int64, complex64, complex128}";
inline constexpr std::string_view kReal = "T: realnumbertype";
inline constexpr std::string_view kNumber = "T: numbertype";

}  // namespace headrace::math_types
