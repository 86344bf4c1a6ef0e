// Between code points and text in UTF-8, UTF-16, UTF-32, ASCII or Latin-1.

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/rows/rows.h"
#include "tensorflow/core/kernels/string/utf8.h"

namespace headrace {
namespace {

constexpr int64_t kByteOrderMark = 0xfeff;
constexpr int64_t kHighSurrogates = 0xd800;
constexpr int64_t kLowSurrogates = 0xdc00;
constexpr int64_t kSurrogatesOfAKind = 0x400;

bool IsSurrogateFrom(int64_t first, int64_t unit) {
  return unit >= first && unit < first + kSurrogatesOfAKind;
}

bool IsCharacter(int64_t code) {
  return code >= 0 && code <= kLastCodePoint && !IsSurrogateFrom(kHighSurrogates, code) &&
         !IsSurrogateFrom(kLowSurrogates, code);
}

class Encoding {
 public:
  static absl::StatusOr<Encoding> Named(const std::string& name) {
    const std::string plain =
        absl::StrReplaceAll(absl::AsciiStrToUpper(name), {{"-", ""}, {"_", ""}});
    std::string_view rest = plain;
    Encoding encoding;
    if (rest == "USASCII" || rest == "ASCII") encoding.single_byte_codes_ = 0x80;
    if (rest == "ISO88591" || rest == "LATIN1") encoding.single_byte_codes_ = 0x100;
    if (rest == "UTF8" || encoding.single_byte_codes_ > 0) return encoding;
    encoding.little_endian_ = absl::ConsumeSuffix(&rest, "LE");
    encoding.may_have_mark_ = !encoding.little_endian_ && !absl::ConsumeSuffix(&rest, "BE");
    encoding.unit_bytes_ = rest == "UTF16" ? 2 : 4;
    if (rest == "UTF16" || rest == "UTF32") return encoding;
    return errors::InvalidArgument(
        "Could not create converter for input encoding: ", name,
        ". Only UTF-8, UTF-16, UTF-32, US-ASCII and ISO-8859-1 are supported");
  }

  // The encoding of `text`, from which a mark that says so is removed.
  Encoding ResolvedFor(std::string_view& text) const {
    if (!may_have_mark_ || text.size() < unit_bytes_) return *this;
    for (const bool little_endian : {false, true}) {
      Encoding marked = *this;
      marked.little_endian_ = little_endian;
      if (marked.Unit(text) != kByteOrderMark) continue;
      text.remove_prefix(unit_bytes_);
      return marked;
    }
    return *this;
  }

  // Removes a character from `text`, or else as much as could have begun one, and at least a byte.
  int64_t Take(std::string_view& text) const {
    if (unit_bytes_ == 1 && single_byte_codes_ == 0) return TakeUtf8(text);
    if (text.size() < unit_bytes_) {
      text.remove_prefix(text.size());
      return kMalformed;
    }
    const int64_t code = Unit(text);
    text.remove_prefix(unit_bytes_);
    if (unit_bytes_ == 1) return code < single_byte_codes_ ? code : kMalformed;
    if (unit_bytes_ == 2 && IsSurrogateFrom(kHighSurrogates, code) && text.size() >= 2 &&
        IsSurrogateFrom(kLowSurrogates, Unit(text))) {
      const int64_t low = Unit(text) - kLowSurrogates;
      text.remove_prefix(2);
      return kFirstAstral + (code - kHighSurrogates) * kSurrogatesOfAKind + low;
    }
    return IsCharacter(code) ? code : kMalformed;
  }

  // Always writes big-endian units.
  void Append(int64_t code, std::string& text) const {
    if (unit_bytes_ == 1) {
      AppendUtf8(code, text);
    } else if (unit_bytes_ == 2 && code >= kFirstAstral) {
      AppendUnit(kHighSurrogates + (code - kFirstAstral) / kSurrogatesOfAKind, text);
      AppendUnit(kLowSurrogates + code % kSurrogatesOfAKind, text);
    } else {
      AppendUnit(code, text);
    }
  }

 private:
  int64_t Unit(std::string_view text) const {
    int64_t unit = 0;
    for (size_t i = 0; i < unit_bytes_; ++i) {
      unit = unit << 8 | static_cast<uint8_t>(text[little_endian_ ? unit_bytes_ - 1 - i : i]);
    }
    return unit;
  }

  void AppendUnit(int64_t unit, std::string& text) const {
    for (size_t i = unit_bytes_; i-- > 0;) text += static_cast<char>(unit >> (8 * i));
  }

  size_t unit_bytes_ = 1;
  int64_t single_byte_codes_ = 0;  // If each byte is its own code point: how many there are.
  bool little_endian_ = false;
  bool may_have_mark_ = false;
};

// What the three ops share: their encodings, and what becomes of bad characters.
class UnicodeKernel : public Kernel {
 public:
  absl::Status Init(const NodeInfo& node, Device&) override {
    if (const auto* name = node.FindAttr<std::string>("input_encoding")) {
      TF_ASSIGN_OR_RETURN(from_, Encoding::Named(*name));
    }
    if (const auto* name = node.FindAttr<std::string>("output_encoding")) {
      TF_ASSIGN_OR_RETURN(to_, Encoding::Named(*name));
    }
    const auto* controls = node.FindAttr<bool>("replace_control_characters");
    first_allowed_ = controls != nullptr && *controls ? ' ' : 0;
    is_strict_ = node.attr<std::string>("errors") == "strict";
    const int64_t replacement = node.attr<int64_t>("replacement_char");
    if (!IsCharacter(replacement)) {
      return errors::InvalidArgument(
          "replacement_char out of unicode codepoint range: ", replacement, " is not a character");
    }
    if (node.attr<std::string>("errors") != "ignore") replacement_ = replacement;
    return absl::OkStatus();
  }

 protected:
  // Calls `visit` with each character and the offset of its first byte.
  template <typename Visit>
  absl::Status Decode(std::string_view text, Visit visit) const {
    const size_t size = text.size();
    const Encoding encoding = from_.ResolvedFor(text);
    for (int64_t offset = 0; !text.empty(); offset = static_cast<int64_t>(size - text.size())) {
      const int64_t code = encoding.Take(text);
      if (code == kMalformed && is_strict_) {
        return errors::InvalidArgument("Invalid formatting on input string, at byte ", offset);
      }
      if (code >= first_allowed_) {
        visit(code, offset);
      } else if (replacement_) {
        visit(*replacement_, offset);
      }
    }
    return absl::OkStatus();
  }

  absl::Status Encode(int64_t code, std::string& text) const {
    if (IsCharacter(code)) {
      to_.Append(code, text);
    } else if (is_strict_) {
      return errors::InvalidArgument("Code point value out of valid Unicode range: ", code);
    } else if (replacement_) {
      to_.Append(*replacement_, text);
    }
    return absl::OkStatus();
  }

  const Encoding& output_encoding() const { return to_; }

 private:
  Encoding from_;
  Encoding to_;
  int64_t first_allowed_ = 0;
  bool is_strict_ = false;
  std::optional<int64_t> replacement_;
};

class UnicodeDecodeKernel final : public UnicodeKernel {
 public:
  absl::Status Compute(KernelContext& ctx) override {
    std::vector<int64_t> splits = {0};
    std::vector<int64_t> codes;
    std::vector<int64_t> offsets;
    const bool wants_offsets = ctx.num_outputs() == 3;
    for (const std::string& text : ctx.input(0).flat<std::string>()) {
      TF_RETURN_IF_ERROR(Decode(text, [&](int64_t code, int64_t offset) {
        codes.push_back(code);
        if (wants_offsets) offsets.push_back(offset);
      }));
      splits.push_back(static_cast<int64_t>(codes.size()));
    }
    TF_RETURN_IF_ERROR(SetIntVectorOutput(ctx, 0, splits));
    TF_RETURN_IF_ERROR(SetIntVectorOutput(ctx, 1, codes));
    return wants_offsets ? SetIntVectorOutput(ctx, 2, offsets) : absl::OkStatus();
  }
};
REGISTER_KERNEL("UnicodeDecode", kCpu, MakeKernel<UnicodeDecodeKernel>);
REGISTER_KERNEL("UnicodeDecodeWithOffsets", kCpu, MakeKernel<UnicodeDecodeKernel>);

class UnicodeEncodeKernel final : public UnicodeKernel {
 public:
  absl::Status Compute(KernelContext& ctx) override {
    const Tensor& codes = ctx.input(0);
    const Dims splits = ctx.input(1).ToInts();
    if (splits.front() != 0 || splits.back() != codes.num_elements() ||
        !std::is_sorted(splits.begin(), splits.end())) {
      return errors::InvalidArgument("input_splits must rise from 0 to the number of values, ",
                                     codes.num_elements());
    }
    TF_ASSIGN_OR_RETURN(Tensor* const output, ctx.AllocateOutput(0));
    for (int64_t row = 0; row < output->num_elements(); ++row) {
      for (int64_t i = splits[row]; i < splits[row + 1]; ++i) {
        TF_RETURN_IF_ERROR(Encode(codes.IntAt(i), output->mutable_data<std::string>()[row]));
      }
    }
    return absl::OkStatus();
  }
};
REGISTER_KERNEL("UnicodeEncode", kCpu, MakeKernel<UnicodeEncodeKernel>);

class UnicodeTranscodeKernel final : public UnicodeKernel {
 public:
  absl::Status Compute(KernelContext& ctx) override {
    TF_ASSIGN_OR_RETURN(Tensor* const output, ctx.AllocateOutput(0));
    for (int64_t i = 0; i < output->num_elements(); ++i) {
      std::string& text = output->mutable_data<std::string>()[i];
      const auto append = [&](int64_t code, int64_t) { output_encoding().Append(code, text); };
      TF_RETURN_IF_ERROR(Decode(ctx.input(0).data<std::string>()[i], append));
    }
    return absl::OkStatus();
  }
};
REGISTER_KERNEL("UnicodeTranscode", kCpu, MakeKernel<UnicodeTranscodeKernel>);

}  // namespace
}  // namespace headrace
