#include "tensorflow/core/util/checkpoint/bundle_files.h"

#include <mutex>
#include <utility>

#include "absl/strings/str_format.h"
#include "tensorflow/core/util/checkpoint/formats.h"
#include "tensorflow/core/util/checkpoint/table.h"

namespace headrace::checkpoint {
namespace {

constexpr int kMaxShards = 99999;  // Their names have five digits.

std::string Next(const std::string& name) { return name + ".next"; }

// Keeps this process's threads from seeing one another's renaming half done.
std::mutex& RenamingMutex() {
  static auto* const mutex = new std::mutex;
  return *mutex;
}

absl::StatusOr<BundleIndex> ReadBundleIndex(std::unique_ptr<RandomAccessFile> file) {
  const std::string name = file->name();
  TF_ASSIGN_OR_RETURN(const Table table, Table::Open(std::move(file)));
  tensorflow::BundleHeaderProto header;
  BundleIndex index;
  TF_RETURN_IF_ERROR(table.ForEach([&](std::string_view key, std::string_view value) {
    const bool parsed = key.empty() ? header.ParseFromString(value)
                                    : index.entries[std::string(key)].ParseFromString(value);
    return parsed ? absl::OkStatus() : table.Damaged("an entry cannot be parsed");
  }));
  index.num_shards = header.num_shards();
  if (index.num_shards < 1 || index.num_shards > kMaxShards) {
    return table.Damaged("its header is missing or wrong");
  }
  if (header.endianness() != tensorflow::BundleHeaderProto::LITTLE) {
    return errors::Unimplemented(name, " was written by a big-endian machine");
  }
  TF_RETURN_IF_ERROR(CheckRevision(header.version(), name));
  return index;
}

absl::Status WriteBundleIndex(const BundleIndex& index, WritableFile& file) {
  tensorflow::BundleHeaderProto header;
  header.set_num_shards(index.num_shards);
  header.mutable_version()->set_producer(kFormatRevision);
  TableWriter table(file);
  TF_RETURN_IF_ERROR(table.Add("", header.SerializeAsString()));
  for (const auto& [key, entry] : index.entries) {
    TF_RETURN_IF_ERROR(table.Add(key, entry.SerializeAsString()));
  }
  TF_RETURN_IF_ERROR(table.Finish());
  return file.Sync();
}

// Takes ".next" off the names of a committed checkpoint's files, if there is such a one.
absl::Status FinishRenaming(const std::string& prefix) {
  auto pending = files::OpenForReading(Next(IndexName(prefix)));
  if (!pending.ok()) return absl::OkStatus();
  TF_ASSIGN_OR_RETURN(const BundleIndex index, ReadBundleIndex(*std::move(pending)));
  for (int shard = 0; shard < index.num_shards; ++shard) {
    const std::string name = ShardName(prefix, shard, index.num_shards);
    if (files::Exists(Next(name))) TF_RETURN_IF_ERROR(files::Rename(Next(name), name));
  }
  return files::Rename(Next(IndexName(prefix)), IndexName(prefix));
}

}  // namespace

std::string IndexName(const std::string& prefix) { return prefix + ".index"; }

std::string ShardName(const std::string& prefix, int shard, int num_shards) {
  return absl::StrFormat("%s.data-%05d-of-%05d", prefix, shard, num_shards);
}

absl::StatusOr<OpenBundle> OpenBundleFiles(const std::string& prefix) {
  const std::lock_guard lock(RenamingMutex());
  auto index = files::OpenForReading(Next(IndexName(prefix)));
  const bool pending = index.ok();
  if (!pending) index = files::OpenForReading(IndexName(prefix));
  TF_RETURN_IF_ERROR(index.status());
  OpenBundle bundle;
  TF_ASSIGN_OR_RETURN(bundle.index, ReadBundleIndex(*std::move(index)));
  for (int shard = 0; shard < bundle.index.num_shards; ++shard) {
    const std::string name = ShardName(prefix, shard, bundle.index.num_shards);
    auto file = files::OpenForReading(pending ? Next(name) : name);
    bundle.shards.push_back(file.ok() ? std::move(file) : files::OpenForReading(name));
  }
  return bundle;
}

absl::Status CommitBundle(const std::string& prefix, const BundleIndex& index,
                          const std::vector<std::string>& shards) {
  const std::lock_guard lock(RenamingMutex());
  TF_RETURN_IF_ERROR(FinishRenaming(prefix));
  const bool replaces = files::Exists(IndexName(prefix));
  const auto staged = [&](const std::string& name) { return replaces ? Next(name) : name; };
  TF_ASSIGN_OR_RETURN(const auto file, files::OpenForAtomicWriting(staged(IndexName(prefix))));
  TF_RETURN_IF_ERROR(WriteBundleIndex(index, *file));
  for (int shard = 0; shard < index.num_shards; ++shard) {
    TF_RETURN_IF_ERROR(
        files::Rename(shards[shard], staged(ShardName(prefix, shard, index.num_shards))));
  }
  TF_RETURN_IF_ERROR(file->Close());
  return FinishRenaming(prefix);
}

}  // namespace headrace::checkpoint
