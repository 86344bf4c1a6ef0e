// Numbers and bytes as text, and back.

#include <algorithm>
#include <string>
#include <string_view>
#include <type_traits>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/string/elements.h"

namespace headrace {
namespace {

class AsStringKernel final : public Kernel {
 public:
  absl::Status Init(const NodeInfo& node, Device& /*device*/) override {
    constexpr int64_t kMaxDigits = 1 << 20;
    const auto type = node.attr<DataType>("T");
    const auto width = node.attr<int64_t>("width");
    const auto precision = node.attr<int64_t>("precision");
    const bool scientific = node.attr<bool>("scientific");
    const bool shortest = node.attr<bool>("shortest");
    const auto& fill = node.attr<std::string>("fill");
    const bool is_whole = type != DataType::kFloat && type != DataType::kDouble &&
                          type != DataType::kComplex64 && type != DataType::kComplex128;
    if (is_whole && (scientific || shortest)) {
      return errors::InvalidArgument("scientific and shortest format not supported for datatype ",
                                     type);
    }
    if (is_whole && precision >= 0) {
      return errors::InvalidArgument("precision not supported for datatype ", type);
    }
    if (scientific && shortest) {
      return errors::InvalidArgument("Cannot select both scientific and shortest notation");
    }
    if (fill.size() > 1 || fill.find_first_not_of(" +-0#") != std::string::npos) {
      return errors::InvalidArgument("Fill string must be one or fewer characters, among ' +-0#', ",
                                     "but is '", fill, "'");
    }
    if (std::max(width, precision) > kMaxDigits) {
      return errors::InvalidArgument("width and precision must be at most ", kMaxDigits, ", not ",
                                     std::max(width, precision));
    }
    format_ = width < 0 ? "%" : "%" + fill;
    if (width > 0) absl::StrAppend(&format_, width);
    if (precision >= 0) absl::StrAppend(&format_, ".", precision);
    format_ += is_whole ? 'd' : scientific ? 'e' : shortest ? 'g' : 'f';
    return absl::OkStatus();
  }

  absl::Status Compute(KernelContext& ctx) override {
    constexpr auto kTypes =
        kIndexTypes + kWideFloatTypes + kComplexTypes + TypeList<int8_t, int16_t, bool>();
    TF_ASSIGN_OR_RETURN(Tensor* const output, ctx.AllocateOutput(0));
    return Dispatch(kTypes, ctx.input(0).dtype(), [&](auto zero) {
      std::string* text = output->mutable_data<std::string>();
      for (const auto value : ctx.input(0).flat<decltype(zero)>()) *text++ = Text(value);
      return absl::OkStatus();
    });
  }

 private:
  [[gnu::noinline]] std::string Format(const absl::FormatArg& number) const {
    std::string text;
    // Init made a format that suits the type.
    std::ignore = absl::FormatUntyped(&text, absl::UntypedFormatSpec(format_), {number});
    return text;
  }

  template <typename T>
  std::string Text(T value) const {
    if constexpr (std::is_same_v<T, bool>) {
      return value ? "true" : "false";
    } else if constexpr (std::is_arithmetic_v<T>) {
      return Format(absl::FormatArg(value));
    } else {
      return absl::StrCat("(", Text(value.real()), ",", Text(value.imag()), ")");
    }
  }

  std::string format_;
};
REGISTER_KERNEL("AsString", kCpu, MakeKernel<AsStringKernel>);

bool ParseNumber(std::string_view text, float* value) { return absl::SimpleAtof(text, value); }
bool ParseNumber(std::string_view text, double* value) { return absl::SimpleAtod(text, value); }
template <typename Integer>
bool ParseNumber(std::string_view text, Integer* value) {
  return absl::SimpleAtoi(text, value);
}

absl::Status StringToNumber(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor* const output, ctx.AllocateOutput(0));
  return Dispatch(kWideFloatTypes + kIndexTypes, output->dtype(), [&](auto zero) {
    auto* value = output->mutable_data<decltype(zero)>();
    for (const std::string& text : ctx.input(0).flat<std::string>()) {
      if (ParseNumber(text, value++)) continue;
      return errors::InvalidArgument("StringToNumberOp could not correctly convert string: ",
                                     absl::CHexEscape(text));
    }
    return absl::OkStatus();
  });
}
REGISTER_KERNEL("StringToNumber", kCpu, StringToNumber);

absl::Status EncodeBase64(KernelContext& ctx) {
  const bool pad = ctx.attr<bool>("pad");
  return MapStrings<std::string>(ctx, [&](std::string_view bytes) {
    std::string text = absl::WebSafeBase64Escape(bytes);
    if (pad) text.resize((text.size() + 3) / 4 * 4, '=');
    return text;
  });
}
REGISTER_KERNEL("EncodeBase64", kCpu, EncodeBase64);

absl::Status DecodeBase64(KernelContext& ctx) {
  // Abseil would let these pass.
  const auto is_stray = [](char c) { return !absl::ascii_isgraph(c) || c == '.'; };
  TF_ASSIGN_OR_RETURN(Tensor* const output, ctx.AllocateOutput(0));
  for (int64_t i = 0; i < output->num_elements(); ++i) {
    const std::string& text = ctx.input(0).data<std::string>()[i];
    if (text.size() % 4 == 1) {
      return errors::InvalidArgument("Base64 string length cannot be 1 modulo 4. Element ", i,
                                     " has length ", text.size());
    }
    if (std::any_of(text.begin(), text.end(), is_stray) ||
        !absl::WebSafeBase64Unescape(text, &output->mutable_data<std::string>()[i])) {
      return errors::InvalidArgument("Invalid character found in base64. Element ", i,
                                     " may have letters, digits, '-', '_' and full padding");
    }
  }
  return absl::OkStatus();
}
REGISTER_KERNEL("DecodeBase64", kCpu, DecodeBase64);

}  // namespace
}  // namespace headrace
