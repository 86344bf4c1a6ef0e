#include "tensorflow/core/util/csv/csv.h"

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"

namespace headrace {
namespace {

// Enough of a text for a message.
std::string Excerpt(std::string_view text) {
  constexpr size_t kMaxLength = 80;
  return absl::StrCat(absl::Utf8SafeCHexEscape(text.substr(0, kMaxLength)),
                      text.size() > kMaxLength ? "..." : "");
}

bool ReadValue(std::string_view field, Tensor& column, int64_t index) {
  switch (column.dtype()) {
    case DataType::kFloat:
      return absl::SimpleAtof(field, column.mutable_data<float>() + index);
    case DataType::kDouble:
      return absl::SimpleAtod(field, column.mutable_data<double>() + index);
    case DataType::kInt32:
      return absl::SimpleAtoi(field, column.mutable_data<int32_t>() + index);
    case DataType::kInt64:
      return absl::SimpleAtoi(field, column.mutable_data<int64_t>() + index);
    case DataType::kString:
      column.mutable_data<std::string>()[index] = field;
      return true;
    default:
      return false;
  }
}

}  // namespace

absl::Status CsvSplitter::Split(std::string_view record) {
  absl::ConsumePrefix(&record, "\xEF\xBB\xBF");
  absl::ConsumeSuffix(&record, "\n");
  absl::ConsumeSuffix(&record, "\r");
  fields_.clear();
  unescaped_.clear();
  unescaped_.reserve(record.size());  // So that it never moves under the fields that view it.
  while (true) {
    if (use_quotes_ && !record.empty() && record.front() == '"') {
      TF_RETURN_IF_ERROR(TakeQuoted(record));
    } else {
      size_t length = 0;
      for (; length < record.size() && record[length] != delimiter_; ++length) {
        const char c = record[length];
        if (c == '\n' || c == '\r' || (use_quotes_ && c == '"')) {
          return errors::InvalidArgument("Unquoted fields cannot have quotes/CRLFs inside: field ",
                                         fields_.size(), " starts ", Excerpt(record));
        }
      }
      fields_.push_back(record.substr(0, length));
      record.remove_prefix(length);
    }
    if (record.empty()) return absl::OkStatus();
    record.remove_prefix(1);
  }
}

absl::Status CsvSplitter::TakeQuoted(std::string_view& rest) {
  const size_t start = unescaped_.size();
  for (size_t begin = 1;;) {
    const size_t quote = rest.find('"', begin);
    if (quote == std::string_view::npos) {
      return errors::InvalidArgument(
          "Quoted field has to end with quote followed by delim or end: field ", fields_.size(),
          " starts ", Excerpt(rest));
    }
    const std::string_view piece = rest.substr(begin, quote - begin);
    if (quote + 1 == rest.size() || rest[quote + 1] == delimiter_) {
      fields_.push_back(begin == 1 ? piece
                                   : std::string_view(unescaped_.append(piece)).substr(start));
      rest.remove_prefix(quote + 1);
      return absl::OkStatus();
    }
    if (rest[quote + 1] != '"') {
      return errors::InvalidArgument(
          "Quote inside a string has to be escaped by another quote: field ", fields_.size(),
          " starts ", Excerpt(rest));
    }
    unescaped_.append(piece).push_back('"');
    begin = quote + 2;
  }
}

absl::Status ConvertCsvField(std::string_view field, const CsvFormat& format,
                             const Tensor& fallback, int64_t field_number, int64_t record_number,
                             Tensor& column, int64_t index) {
  if (field.empty() || field == format.na_value) {
    if (fallback.num_elements() == 0) {
      return errors::InvalidArgument("Field ", field_number, " is required but missing in record ",
                                     record_number, "!");
    }
    CopyElements(column.dtype(), column.mutable_bytes() + index * column.element_size(),
                 fallback.bytes(), 1);
  } else if (!ReadValue(field, column, index)) {
    return errors::InvalidArgument("Field ", field_number, " in record ", record_number,
                                   " is not a valid ", column.dtype(), ": ", Excerpt(field));
  }
  return absl::OkStatus();
}

}  // namespace headrace
