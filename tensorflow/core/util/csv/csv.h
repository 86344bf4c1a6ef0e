// Comma-separated values as in RFC 4180: cutting a record into fields, and reading a field's value.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tensorflow/core/framework/tensor.h"

namespace headrace {

struct CsvFormat {
  char delimiter = ',';
  bool use_quotes = true;
  std::string na_value;  // Like an empty field, this stands for a missing value.
};

// Cuts records into fields. Keep one for many records: it reuses its memory.
class CsvSplitter {
 public:
  explicit CsvSplitter(const CsvFormat& format)
      : delimiter_(format.delimiter), use_quotes_(format.use_quotes) {}

  // A byte order mark at the record's start and a line end at its end are dropped. Any other line
  // end must be within quotes. An empty record has one field, which is empty.
  absl::Status Split(std::string_view record);

  // Without their quotes. Valid until the next Split, and while the record lives.
  const std::vector<std::string_view>& fields() const { return fields_; }

 private:
  // Takes a quoted field off the front of `rest`, up to the delimiter that follows it.
  absl::Status TakeQuoted(std::string_view& rest);

  const char delimiter_;
  const bool use_quotes_;
  std::vector<std::string_view> fields_;
  std::string unescaped_;  // Holds the fields that had doubled quotes.
};

// Stores a field's value as element `index` of `column`, a float, double, int32, int64 or string
// tensor. A missing value becomes `fallback`'s element, which must be of that type too; if it has
// none, the field is required. Errors speak of field `field_number` in record `record_number`.
absl::Status ConvertCsvField(std::string_view field, const CsvFormat& format,
                             const Tensor& fallback, int64_t field_number, int64_t record_number,
                             Tensor& column, int64_t index);

}  // namespace headrace
