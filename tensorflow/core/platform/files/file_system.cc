#include "tensorflow/core/platform/files/file_system.h"

#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <random>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "tensorflow/core/lib/errors.h"
#include "tensorflow/core/platform/files/posix_file_system.h"

namespace headrace::files {
namespace {

constexpr std::string_view kAfterScheme = "://";

struct FileSystems {
  FileSystems() {
    by_scheme[""] = NewPosixFileSystem();
    by_scheme["file"] = NewPosixFileSystem();
  }

  std::mutex mutex;
  std::map<std::string, std::unique_ptr<FileSystem>, std::less<>> by_scheme;
};

FileSystems& Registered() {
  static auto* const file_systems = new FileSystems;
  return *file_systems;
}

std::string_view SchemeOf(std::string_view path) {
  const std::string_view scheme = path.substr(0, path.find(kAfterScheme));
  const bool is_scheme =
      scheme.size() < path.size() && absl::ascii_isalpha(path[0]) &&
      std::all_of(
          scheme.begin(), scheme.end(), [](char c) { return absl::ascii_isalnum(c) || c == '.'; });
  return is_scheme ? scheme : "";
}

// The start of `path` that names no folder: "scheme://host/", "/" or "".
std::string_view RootOf(std::string_view path) {
  const std::string_view scheme = SchemeOf(path);
  if (scheme.empty()) return path.substr(0, path.substr(0, 1) == "/" ? 1 : 0);
  const size_t slash = path.find('/', scheme.size() + kAfterScheme.size());
  return slash == std::string_view::npos ? path : path.substr(0, slash + 1);
}

absl::StatusOr<FileSystem*> FileSystemOf(std::string_view path) {
  if (path.find('\0') != std::string_view::npos) {
    return errors::InvalidArgument("A file's name cannot hold a NUL byte, as the one after '",
                                   path.substr(0, path.find('\0')), "'");
  }
  FileSystems& all = Registered();
  const std::lock_guard lock(all.mutex);
  const auto found = all.by_scheme.find(SchemeOf(path));
  if (found == all.by_scheme.end()) {
    return errors::Unimplemented("File system scheme '", SchemeOf(path),
                                 "' not implemented (file: '", path, "')");
  }
  return found->second.get();
}

class AtomicFile final : public WritableFile {
 public:
  AtomicFile(std::string_view path, std::string temporary, std::unique_ptr<WritableFile> file)
      : path_(path), temporary_(std::move(temporary)), file_(std::move(file)) {}
  ~AtomicFile() override {
    if (!renamed_) DeleteFile(temporary_).IgnoreError();
  }

  absl::Status Append(std::string_view bytes) override { return file_->Append(bytes); }
  absl::Status Flush() override { return file_->Flush(); }
  absl::Status Sync() override { return file_->Sync(); }
  uint64_t Tell() const override { return file_->Tell(); }

  absl::Status Close() override {
    if (renamed_) return absl::OkStatus();
    TF_RETURN_IF_ERROR(file_->Sync());
    TF_RETURN_IF_ERROR(file_->Close());
    TF_RETURN_IF_ERROR(Rename(temporary_, path_));
    renamed_ = true;
    return absl::OkStatus();
  }

 private:
  const std::string path_;
  const std::string temporary_;
  const std::unique_ptr<WritableFile> file_;
  bool renamed_ = false;
};

absl::Status WriteAndClose(absl::StatusOr<std::unique_ptr<WritableFile>> file,
                           std::string_view contents) {
  TF_RETURN_IF_ERROR(file.status());
  TF_RETURN_IF_ERROR((*file)->Append(contents));
  return (*file)->Close();
}

// Adds the paths in `folder` whose last component matches `pattern`.
absl::Status AddMatches(const std::string& folder, const std::string& pattern,
                        std::vector<std::string>& matches) {
  if (pattern.find_first_of("*?[\\") == std::string::npos) {
    if (std::string path = folder + pattern; Exists(path)) matches.push_back(std::move(path));
    return absl::OkStatus();
  }
  const absl::StatusOr<std::vector<std::string>> names =
      ListDirectory(folder.empty() ? "." : folder);
  if (absl::IsFailedPrecondition(names.status()) || absl::IsNotFound(names.status()) ||
      absl::IsPermissionDenied(names.status())) {
    return absl::OkStatus();  // As in a shell, what cannot be listed holds no match.
  }
  TF_RETURN_IF_ERROR(names.status());
  const std::string plain_brackets = absl::StrReplaceAll(pattern, {{"[", "[[]"}});
  for (const std::string& name : *names) {
    if (name == pattern || fnmatch(pattern.c_str(), name.c_str(), 0) == 0 ||
        fnmatch(plain_brackets.c_str(), name.c_str(), 0) == 0) {
      matches.push_back(folder + name);
    }
  }
  return absl::OkStatus();
}

}  // namespace

bool RegisterFileSystem(std::string_view scheme, std::unique_ptr<FileSystem> file_system) {
  FileSystems& all = Registered();
  const std::lock_guard lock(all.mutex);
  return all.by_scheme.emplace(scheme, std::move(file_system)).second;
}

absl::StatusOr<std::unique_ptr<RandomAccessFile>> OpenForReading(std::string_view path) {
  TF_ASSIGN_OR_RETURN(FileSystem* const file_system, FileSystemOf(path));
  return file_system->OpenForReading(path);
}

absl::StatusOr<std::unique_ptr<WritableFile>> OpenForWriting(std::string_view path,
                                                             WriteMode mode) {
  TF_ASSIGN_OR_RETURN(FileSystem* const file_system, FileSystemOf(path));
  return file_system->OpenForWriting(path, mode);
}

absl::StatusOr<std::unique_ptr<WritableFile>> OpenForAtomicWriting(std::string_view path) {
  std::string temporary = TemporaryName(path);
  TF_ASSIGN_OR_RETURN(std::unique_ptr<WritableFile> file, OpenForWriting(temporary));
  file->ExpectSync();
  return std::make_unique<AtomicFile>(path, std::move(temporary), std::move(file));
}

absl::StatusOr<std::string> ReadFile(std::string_view path) {
  TF_ASSIGN_OR_RETURN(const std::unique_ptr<RandomAccessFile> file, OpenForReading(path));
  TF_ASSIGN_OR_RETURN(const uint64_t expected, file->Size());
  // The size is only a guess: a pipe has none, and a file may grow. A short read marks the end.
  std::string contents;
  for (size_t size = 0, step = expected + 1;; step = size) {
    contents.resize(size + step);
    TF_ASSIGN_OR_RETURN(const size_t count, file->Read(size, step, contents.data() + size));
    size += count;
    if (count < step) {
      contents.resize(size);
      return contents;
    }
  }
}

absl::Status WriteFile(std::string_view path, std::string_view contents) {
  return WriteAndClose(OpenForWriting(path), contents);
}

absl::Status WriteFileAtomically(std::string_view path, std::string_view contents) {
  return WriteAndClose(OpenForAtomicWriting(path), contents);
}

absl::StatusOr<FileStat> Stat(std::string_view path) {
  TF_ASSIGN_OR_RETURN(FileSystem* const file_system, FileSystemOf(path));
  return file_system->Stat(path);
}

absl::StatusOr<std::vector<std::string>> ListDirectory(std::string_view path) {
  TF_ASSIGN_OR_RETURN(FileSystem* const file_system, FileSystemOf(path));
  TF_ASSIGN_OR_RETURN(std::vector<std::string> names, file_system->ListDirectory(path));
  std::sort(names.begin(), names.end());
  return names;
}

absl::StatusOr<std::vector<std::string>> Glob(std::string_view pattern) {
  TF_RETURN_IF_ERROR(FileSystemOf(pattern).status());
  if (pattern.empty()) return std::vector<std::string>();
  const std::string_view root = RootOf(pattern);
  std::vector<std::string> paths = {std::string(root)};
  std::string_view separator;
  for (const std::string_view component :
       absl::StrSplit(pattern.substr(root.size()), '/', absl::SkipEmpty())) {
    std::vector<std::string> matches;
    for (const std::string& folder : paths) {
      TF_RETURN_IF_ERROR(
          AddMatches(absl::StrCat(folder, separator), std::string(component), matches));
    }
    paths = std::move(matches);
    separator = "/";
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

absl::Status MakeDirectory(std::string_view path) {
  TF_ASSIGN_OR_RETURN(FileSystem* const file_system, FileSystemOf(path));
  return file_system->MakeDirectory(path);
}

absl::Status MakeDirectories(std::string_view path) {
  if (path.empty()) return absl::OkStatus();
  absl::Status status = MakeDirectory(path);
  if (absl::IsNotFound(status) && Dirname(path) != path) {
    TF_RETURN_IF_ERROR(MakeDirectories(Dirname(path)));
    status = MakeDirectory(path);
  }
  if (status.ok()) return status;
  const absl::StatusOr<FileStat> existing = Stat(path);
  if (!existing.ok()) return status;
  if (!existing->is_directory) return errors::FailedPrecondition(path, " is not a directory");
  return absl::OkStatus();
}

absl::Status DeleteFile(std::string_view path) {
  TF_ASSIGN_OR_RETURN(FileSystem* const file_system, FileSystemOf(path));
  return file_system->DeleteFile(path);
}

absl::Status DeleteDirectory(std::string_view path) {
  TF_ASSIGN_OR_RETURN(FileSystem* const file_system, FileSystemOf(path));
  return file_system->DeleteDirectory(path);
}

absl::Status DeleteRecursively(std::string_view path) {
  // With a slash at its end, a link's name would mean the folder that it points to.
  while (path.size() > RootOf(path).size() && path.back() == '/') path.remove_suffix(1);
  const absl::Status as_file = DeleteFile(path);
  if (!absl::IsFailedPrecondition(as_file)) return as_file;
  TF_ASSIGN_OR_RETURN(const std::vector<std::string> names, ListDirectory(path));
  for (const std::string& name : names) {
    TF_RETURN_IF_ERROR(DeleteRecursively(JoinPath(path, name)));
  }
  return DeleteDirectory(path);
}

absl::Status Rename(std::string_view from, std::string_view to) {
  TF_ASSIGN_OR_RETURN(FileSystem* const source, FileSystemOf(from));
  TF_ASSIGN_OR_RETURN(const FileSystem* const target, FileSystemOf(to));
  if (source != target) {
    return errors::Unimplemented("Cannot rename ", from, " to ", to, ", on another file system");
  }
  return source->Rename(from, to);
}

absl::Status Copy(std::string_view from, std::string_view to) {
  TF_ASSIGN_OR_RETURN(const std::unique_ptr<RandomAccessFile> source, OpenForReading(from));
  // Atomic, so that copying a file onto itself does not empty it.
  TF_ASSIGN_OR_RETURN(const std::unique_ptr<WritableFile> target, OpenForAtomicWriting(to));
  std::string buffer(size_t{1} << 20, '\0');
  while (true) {
    TF_ASSIGN_OR_RETURN(const size_t count,
                        source->Read(target->Tell(), buffer.size(), buffer.data()));
    if (count == 0) return target->Close();
    TF_RETURN_IF_ERROR(target->Append({buffer.data(), count}));
  }
}

std::string_view Dirname(std::string_view path) {
  const size_t slash = path.rfind('/');
  return path.substr(0, std::max(slash == std::string_view::npos ? 0 : slash, RootOf(path).size()));
}

std::string_view Basename(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string JoinPath(std::string_view folder, std::string_view name) {
  return absl::StrCat(folder, folder.empty() || folder.back() == '/' ? "" : "/", name);
}

std::string TemporaryName(std::string_view path) {
  std::random_device random;
  return absl::StrCat(path, ".tempstate", (uint64_t{random()} << 32) | random());
}

}  // namespace headrace::files
