// Checkpoints of both versions. An input is a table's file, or else a message that lists a table's
// keys and values, which can then grow and shrink without upsetting the table's offsets.

#include "google/protobuf/unknown_field_set.h"
#include "tensorflow/core/util/checkpoint/bundle_files.h"
#include "tensorflow/core/util/checkpoint/reader.h"
#include "tensorflow/core/util/checkpoint/table.h"
#include "tensorflow/core/util/checkpoint/writer.h"
#include "tensorflow/tools/fuzz/parsers/target.h"

namespace headrace::fuzz {
namespace {

// With a shard, the table is the index of a V2 checkpoint.
enum CheckpointField : uint8_t { kShard = 1, kKey, kValue };

std::string OnlyShard() { return checkpoint::ShardName(kFile, 0, 1); }

std::string ListTable(const std::string& path) {
  std::string list;
  const auto table = checkpoint::Table::Open(files::OpenForReading(path).value()).value();
  const absl::Status status = table.ForEach([&](std::string_view key, std::string_view value) {
    list += Field(kKey, key) + Field(kValue, value);
    return absl::OkStatus();
  });
  Require(status.ok(), "a table that was written can be read");
  return list;
}

Inputs CheckpointSeeds() {
  Inputs seeds;
  for (const Tensor& tensor : SampleTensors()) {
    std::vector<checkpoint::Item> items = {{"whole", std::nullopt, tensor}};
    for (const char* spec : {"4 2 0,2:-", "4 2 2,2:0,2"}) {
      if (tensor.rank() == 2) items.push_back({"cut", *checkpoint::ParseSliceSpec(spec), tensor});
    }
    RemoveFiles();
    if (checkpoint::WriteV1(kFile, items).ok()) {
      seeds.insert(seeds.end(), {*files::ReadFile(kFile), ListTable(kFile)});
    }
    if (checkpoint::WriteV2(kFile, items, Cancellation()).ok()) {
      seeds.push_back(Field(kShard, *files::ReadFile(OnlyShard())) +
                      ListTable(checkpoint::IndexName(kFile)));
    }
  }
  return seeds;
}

absl::Status PutCheckpoint(std::string_view input) {
  RemoveFiles();
  google::protobuf::UnknownFieldSet list;
  if (!list.ParseFromString(input)) return files::WriteFile(kFile, input);
  TF_ASSIGN_OR_RETURN(const auto file, files::OpenForWriting(kFile));
  checkpoint::TableWriter table(*file);
  std::string_view key;
  for (int i = 0; i < list.field_count(); ++i) {
    const auto& field = list.field(i);
    if (field.type() != google::protobuf::UnknownField::TYPE_LENGTH_DELIMITED) continue;
    if (field.number() == kShard) PutFile(OnlyShard(), field.length_delimited());
    if (field.number() == kKey) key = field.length_delimited();
    if (field.number() == kValue) TF_RETURN_IF_ERROR(table.Add(key, field.length_delimited()));
  }
  TF_RETURN_IF_ERROR(table.Finish());
  if (!files::Exists(OnlyShard())) return absl::OkStatus();
  return files::Rename(kFile, checkpoint::IndexName(kFile));
}

absl::Status ReadCheckpoint(std::string_view input) {
  TF_RETURN_IF_ERROR(PutCheckpoint(input));
  TF_ASSIGN_OR_RETURN(const auto reader, checkpoint::Reader::Open(kFile));
  absl::Status verdict;
  for (const auto& [name, entry] : reader->entries()) {
    const absl::StatusOr<Tensor> whole = reader->Read(name);
    verdict.Update(whole.status());
    Require(!absl::IsResourceExhausted(whole.status()), "a small file takes little memory");
    if (!whole.ok()) continue;
    Require(whole->dtype() == entry.dtype && whole->shape() == entry.shape,
            "a tensor is as its entry says");
    Require(AreEqual(*whole, reader->Read(name).value()), "reading again gives the same");
    checkpoint::Slice middle;
    for (const int64_t size : entry.shape.dims()) middle.push_back({size / 3, size / 2});
    const checkpoint::Box box = checkpoint::BoxOf(middle, entry.shape).value();
    verdict.Update(reader->Read(name, {{entry.shape, middle, box}}).status());
  }
  return verdict;
}

const bool kHasCheckpoint = AddTarget("checkpoint", {CheckpointSeeds, ReadCheckpoint, true});

}  // namespace
}  // namespace headrace::fuzz
