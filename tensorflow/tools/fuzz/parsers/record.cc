// TFRecord files. An input's first byte picks the compression, and the rest is the file.

#include "absl/strings/match.h"
#include "tensorflow/core/lib/io/record_reader.h"
#include "tensorflow/core/lib/io/record_writer.h"
#include "tensorflow/tools/fuzz/parsers/target.h"

namespace headrace::fuzz {
namespace {

constexpr int kCompressions = 3;
constexpr size_t kSmallestBuffer = 4096;

Inputs RecordSeeds() {
  Inputs seeds;
  for (char kind = 0; kind < kCompressions; ++kind) {
    for (const size_t size : {size_t{9}, kSmallestBuffer}) {
      const auto writer = io::RecordWriter::Open(kFile, static_cast<io::Compression>(kind)).value();
      for (const std::string& record : Inputs{"first", "", std::string(size, 'x'), "last"}) {
        Require(writer->Write(record).ok(), "a record can be written");
      }
      Require(writer->Close().ok(), "a file can be closed");
      seeds.push_back(kind + *files::ReadFile(kFile));
    }
  }
  return seeds;
}

absl::Status ReadRecords(std::string_view input) {
  if (input.empty()) return errors::InvalidArgument("No compression is given");
  const auto kind = static_cast<io::Compression>(static_cast<uint8_t>(input[0]) % kCompressions);
  PutFile(kFile, input.substr(1));
  TF_ASSIGN_OR_RETURN(const auto reader, io::RecordReader::Open(kFile, kind, kSmallestBuffer));
  std::vector<std::pair<uint64_t, std::string>> records;
  std::string_view record;
  absl::StatusOr<bool> found;
  for (uint64_t offset = 0; (found = reader->Next(&record)).value_or(false);) {
    records.emplace_back(std::exchange(offset, reader->Tell()), record);
  }
  const bool is_too_long = absl::StrContains(found.status().message(), "the limit is");
  Require(found.ok() || is_too_long || absl::IsDataLoss(found.status()), "damage is DataLoss");
  Require(!reader->Next(&record).value_or(false), "no record follows the end, or damage");
  if (!records.empty()) {
    const auto& [offset, expected] = records[records.size() / 2];
    Require(
        reader->Seek(offset).ok() && reader->Next(&record).value_or(false) && record == expected,
        "going back gives the same record");
  }
  return found.status();
}

const bool kHasRecord = AddTarget("record", {RecordSeeds, ReadRecords});

}  // namespace
}  // namespace headrace::fuzz
