// A flat file system in memory, and a checksum that never notices a change.

#include <crc32c/crc32c.h>

#include "tensorflow/core/platform/files/file_system.h"
#include "tensorflow/tools/fuzz/parsers/target.h"

// Takes the place of the library's. The copy shows the sanitizer which bytes that would read.
uint32_t crc32c::Extend(uint32_t /*crc*/, const uint8_t* data, size_t count) {
  static thread_local std::vector<uint8_t> copy;
  copy.assign(data, data + count);
  return 0;
}

namespace headrace::fuzz {
namespace {

using Contents = std::shared_ptr<std::string>;

std::map<std::string, Contents, std::less<>>& Files() {
  static auto& files = *new std::map<std::string, Contents, std::less<>>;
  return files;
}

class MemoryFile final : public RandomAccessFile, public WritableFile {
 public:
  MemoryFile(std::string_view name, Contents contents)
      : name_(name), contents_(std::move(contents)) {}

  absl::StatusOr<size_t> Read(uint64_t offset, size_t size, char* out) const override {
    return offset < contents_->size() ? contents_->copy(out, size, offset) : 0;
  }
  absl::StatusOr<uint64_t> Size() const override { return contents_->size(); }
  const std::string& name() const override { return name_; }

  absl::Status Append(std::string_view bytes) override {
    contents_->append(bytes);
    return absl::OkStatus();
  }
  absl::Status Flush() override { return absl::OkStatus(); }
  absl::Status Sync() override { return absl::OkStatus(); }
  absl::Status Close() override { return absl::OkStatus(); }
  uint64_t Tell() const override { return contents_->size(); }

 private:
  const std::string name_;
  const Contents contents_;
};

class MemoryFileSystem final : public FileSystem {
 public:
  absl::StatusOr<std::unique_ptr<RandomAccessFile>> OpenForReading(std::string_view path) override {
    TF_ASSIGN_OR_RETURN(const Contents contents, Find(path));
    return std::make_unique<MemoryFile>(path, contents);
  }
  absl::StatusOr<std::unique_ptr<WritableFile>> OpenForWriting(std::string_view path,
                                                               WriteMode mode) override {
    Contents& contents = Files()[std::string(path)];
    if (contents == nullptr || mode == WriteMode::kTruncate) {
      contents = std::make_shared<std::string>();
    }
    return std::make_unique<MemoryFile>(path, contents);
  }
  absl::StatusOr<FileStat> Stat(std::string_view path) override {
    TF_ASSIGN_OR_RETURN(const Contents contents, Find(path));
    return FileStat{contents->size()};
  }
  absl::Status DeleteFile(std::string_view path) override {
    return Files().erase(std::string(path)) == 1 ? absl::OkStatus() : errors::NotFound(path);
  }
  absl::Status Rename(std::string_view from, std::string_view to) override {
    TF_ASSIGN_OR_RETURN(Files()[std::string(to)], Find(from));
    return DeleteFile(from);
  }

  // Every folder exists, and seems empty.
  absl::StatusOr<std::vector<std::string>> ListDirectory(std::string_view /*path*/) override {
    return std::vector<std::string>();
  }
  absl::Status MakeDirectory(std::string_view /*path*/) override { return absl::OkStatus(); }
  absl::Status DeleteDirectory(std::string_view /*path*/) override { return absl::OkStatus(); }

 private:
  static absl::StatusOr<Contents> Find(std::string_view path) {
    const auto found = Files().find(path);
    if (found == Files().end()) return errors::NotFound(path);
    return found->second;
  }
};
const bool kHasMemory = files::RegisterFileSystem("memory", std::make_unique<MemoryFileSystem>());

}  // namespace

void PutFile(const std::string& path, std::string_view contents) {
  Files()[path] = std::make_shared<std::string>(contents);
}

void RemoveFiles() { Files().clear(); }

}  // namespace headrace::fuzz
