// Files, named by a path or by a URI whose scheme picks a registered file system.
//
// Every failure names the file. Its code follows errno as TensorFlow's does: NotFound,
// AlreadyExists, PermissionDenied, ResourceExhausted (a full disk), FailedPrecondition (a folder
// where a file should be). A scheme that nobody registered, such as gs://, is Unimplemented.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace headrace {

// Thread-safe.
class RandomAccessFile {
 public:
  virtual ~RandomAccessFile() = default;

  // Returns how many bytes it stored, which is less than `size` only at the end of the file.
  // A pipe can be read too, in order.
  virtual absl::StatusOr<size_t> Read(uint64_t offset, size_t size, char* out) const = 0;

  // The size as of now. A pipe's is 0.
  virtual absl::StatusOr<uint64_t> Size() const = 0;

  virtual const std::string& name() const = 0;
};

// Buffered, and not thread-safe. Only Close says whether the last bytes were written.
class WritableFile {
 public:
  virtual ~WritableFile() = default;

  virtual absl::Status Append(std::string_view bytes) = 0;
  virtual absl::Status Flush() = 0;  // Other readers now see the bytes.
  virtual absl::Status Sync() = 0;   // They now survive a power cut.
  virtual absl::Status Close() = 0;  // May be repeated.
  virtual uint64_t Tell() const = 0;

  // A hint that Sync will follow, so that the disk can work while the rest is being written.
  virtual void ExpectSync() {}
};

struct FileStat {
  uint64_t length = 0;
  int64_t mtime_nsec = 0;
  bool is_directory = false;
};

enum class WriteMode { kTruncate, kAppend };

// Thread-safe. Each method gets the whole URI.
class FileSystem {
 public:
  virtual ~FileSystem() = default;

  virtual absl::StatusOr<std::unique_ptr<RandomAccessFile>> OpenForReading(
      std::string_view path) = 0;
  virtual absl::StatusOr<std::unique_ptr<WritableFile>> OpenForWriting(std::string_view path,
                                                                       WriteMode mode) = 0;
  virtual absl::StatusOr<FileStat> Stat(std::string_view path) = 0;
  virtual absl::StatusOr<std::vector<std::string>> ListDirectory(std::string_view path) = 0;
  virtual absl::Status MakeDirectory(std::string_view path) = 0;
  virtual absl::Status DeleteFile(std::string_view path) = 0;       // Of a link, the link itself.
  virtual absl::Status DeleteDirectory(std::string_view path) = 0;  // It must be empty.
  virtual absl::Status Rename(std::string_view from, std::string_view to) = 0;  // Replaces `to`.
};

namespace files {

// Plain paths and file:// are registered from the start. False if the scheme is taken.
bool RegisterFileSystem(std::string_view scheme, std::unique_ptr<FileSystem> file_system);

absl::StatusOr<std::unique_ptr<RandomAccessFile>> OpenForReading(std::string_view path);
absl::StatusOr<std::unique_ptr<WritableFile>> OpenForWriting(std::string_view path,
                                                             WriteMode mode = WriteMode::kTruncate);

// Writes under a temporary name; Close syncs the file and renames it to `path`. If it is destroyed
// before that, or any write fails, `path` stays as it was and the temporary file is removed.
absl::StatusOr<std::unique_ptr<WritableFile>> OpenForAtomicWriting(std::string_view path);

absl::StatusOr<std::string> ReadFile(std::string_view path);
absl::Status WriteFile(std::string_view path, std::string_view contents);
absl::Status WriteFileAtomically(std::string_view path, std::string_view contents);

absl::StatusOr<FileStat> Stat(std::string_view path);
inline bool Exists(std::string_view path) { return Stat(path).ok(); }

// The names in a folder, sorted, without "." and "..".
absl::StatusOr<std::vector<std::string>> ListDirectory(std::string_view path);

// The paths that match `pattern`, sorted; no match is no error. `*`, `?` and `[a-z]` match within
// one component, and a backslash escapes. A component that exists as it is written stands for
// itself too, so "run [1]/*.txt" finds the files in the folder "run [1]".
absl::StatusOr<std::vector<std::string>> Glob(std::string_view pattern);

absl::Status MakeDirectory(std::string_view path);    // AlreadyExists if it does.
absl::Status MakeDirectories(std::string_view path);  // With its parents; it may exist.
absl::Status DeleteFile(std::string_view path);
absl::Status DeleteDirectory(std::string_view path);    // It must be empty.
absl::Status DeleteRecursively(std::string_view path);  // Never follows links.
absl::Status Rename(std::string_view from, std::string_view to);
absl::Status Copy(std::string_view from, std::string_view to);

// "a/b" and "c" of "a/b/c"; "" and "c" of "c".
std::string_view Dirname(std::string_view path);
std::string_view Basename(std::string_view path);
std::string JoinPath(std::string_view folder, std::string_view name);

// `path` with a suffix that no other call, in any process, returns.
std::string TemporaryName(std::string_view path);

}  // namespace files
}  // namespace headrace
