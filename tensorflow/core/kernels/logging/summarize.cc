#include "tensorflow/core/kernels/logging/summarize.h"

#include <cstdio>
#include <cstdlib>
#include <limits>

#include "absl/strings/escaping.h"

namespace headrace {
namespace {

// With few digits if those identify the number, and otherwise with enough.
template <typename T>
std::string FormatFloat(T value) {
  char text[32];
  std::snprintf(text, sizeof(text), "%.*g", std::numeric_limits<T>::digits10, value);
  if (static_cast<T>(std::strtod(text, nullptr)) != value) {
    std::snprintf(text, sizeof(text), "%.*g", std::numeric_limits<T>::max_digits10, value);
  }
  return text;
}

template <typename T>
std::string FormatNumber(T value) {
  if constexpr (std::is_integral_v<T>) {
    return absl::StrCat(+value);
  } else if constexpr (std::is_same_v<T, complex64> || std::is_same_v<T, complex128>) {
    return absl::StrCat("(", FormatFloat(value.real()), ",", FormatFloat(value.imag()), ")");
  } else {
    return FormatFloat<std::conditional_t<std::is_same_v<T, double>, double, float>>(value);
  }
}

std::string FormatElement(const Tensor& tensor, int64_t i, std::string_view quote) {
  if (tensor.dtype() == DataType::kString) {
    return absl::StrCat(quote, absl::Utf8SafeCEscape(tensor.data<std::string>()[i]), quote);
  }
  std::string text = "?";  // For handles and variants.
  Dispatch(kNumberTypes + TypeList<bool>(), tensor.dtype(), [&](auto zero) {
    text = FormatNumber(tensor.data<decltype(zero)>()[i]);
    return absl::OkStatus();
  }).IgnoreError();
  return text;
}

// Appends the part of `axis` that starts at the element `*next`, and advances that.
void AppendStart(const Tensor& tensor, int axis, int64_t limit, int64_t* next, std::string* text) {
  const bool is_row = axis == tensor.rank() - 1;
  for (int64_t i = 0; i < tensor.dim(axis); ++i) {
    if (*next == limit) {
      if (is_row && axis > 0) text->append("...");
      return;
    }
    if (is_row) {
      absl::StrAppend(text, i > 0 ? " " : "", FormatElement(tensor, (*next)++, ""));
    } else {
      text->push_back('[');
      AppendStart(tensor, axis + 1, limit, next, text);
      text->push_back(']');
    }
  }
}

void AppendEnds(const Tensor& tensor, int axis, int64_t limit, int64_t start, std::string* text) {
  if (axis == tensor.rank()) return absl::StrAppend(text, FormatElement(tensor, start, "\""));
  const int inner_axes = tensor.rank() - axis - 1;
  const std::string gap =
      inner_axes == 0 ? " " : std::string(inner_axes, '\n') + std::string(axis + 1, ' ');
  const int64_t size = tensor.dim(axis);
  const int64_t stride = tensor.shape().Product(axis + 1, tensor.rank());
  text->push_back('[');
  for (int64_t i = 0; i < size; ++i) {
    if (i > 0) text->append(gap);
    if (i == limit && size - limit > limit) {
      text->append("...");
      i = size - limit - 1;
    } else {
      AppendEnds(tensor, axis + 1, limit, start + i * stride, text);
    }
  }
  text->push_back(']');
}

}  // namespace

std::string SummarizeStart(const Tensor& tensor, int64_t limit) {
  if (tensor.rank() == 0) return FormatElement(tensor, 0, "");
  std::string text;
  int64_t shown = 0;
  if (tensor.num_elements() > 0) AppendStart(tensor, 0, limit, &shown, &text);
  return shown < tensor.num_elements() ? text + "..." : text;
}

std::string SummarizeEnds(const Tensor& tensor, int64_t limit) {
  if (tensor.num_elements() == 0) return "[]";
  std::string text;
  AppendEnds(tensor, 0, limit, 0, &text);
  return text;
}

}  // namespace headrace
