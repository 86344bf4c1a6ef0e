#include "tensorflow/core/platform/files/posix_file_system.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include "absl/strings/strip.h"
#include "tensorflow/core/lib/errors.h"
#include "tensorflow/core/platform/files/interruption.h"

namespace headrace {
namespace {

absl::Status FromErrno(std::string_view path) {
  const int error = errno;
  return absl::Status(absl::ErrnoToStatusCode(error),
                      absl::StrCat(path, "; ", std::generic_category().message(error)));
}

absl::Status StatusOfCall(int result, std::string_view path) {
  return result == 0 ? absl::OkStatus() : FromErrno(path);
}

std::string LocalPath(std::string_view path) {
  return std::string(absl::StripPrefix(path, "file://"));
}

constexpr int kMillisecondsBetweenChecks = 50;

absl::Status CheckInterruption(std::string_view path) {
  const absl::Status status = files::Interruption::Check();
  return status.ok() ? status : errors::Append(status, ", while waiting for ", path);
}

// Waits until a pipe or a terminal is ready for `event`.
absl::Status AwaitReady(int fd, int16_t event, std::string_view path) {
  for (pollfd request = {fd, event, 0};;) {
    const int ready = poll(&request, 1, kMillisecondsBetweenChecks);
    if (ready > 0) return absl::OkStatus();
    if (ready < 0 && errno != EINTR) return FromErrno(path);
    TF_RETURN_IF_ERROR(CheckInterruption(path));
  }
}

// A named pipe is opened without blocking, as nothing could end that wait.
absl::StatusOr<int> OpenDescriptor(std::string_view path, int flags) {
  const std::string local = LocalPath(path);
  struct stat info = {};
  const bool is_pipe = stat(local.c_str(), &info) == 0 && S_ISFIFO(info.st_mode);
  while (true) {
    const int fd = open(local.c_str(), flags | O_CLOEXEC | (is_pipe ? O_NONBLOCK : 0), 0666);
    if (fd >= 0) return fd;
    if (!is_pipe || errno != ENXIO) return FromErrno(path);
    poll(nullptr, 0, kMillisecondsBetweenChecks);  // Nobody reads it yet.
    TF_RETURN_IF_ERROR(CheckInterruption(path));
  }
}

class PosixReadableFile final : public RandomAccessFile {
 public:
  PosixReadableFile(std::string_view name, int fd)
      : name_(name), fd_(fd), is_pipe_(lseek(fd, 0, SEEK_CUR) < 0) {}
  ~PosixReadableFile() override { close(fd_); }

  absl::StatusOr<size_t> Read(uint64_t offset, size_t size, char* out) const override {
    size_t done = 0;
    while (done < size) {
      if (is_pipe_) TF_RETURN_IF_ERROR(AwaitReady(fd_, POLLIN, name_));
      const ssize_t count =
          is_pipe_ ? read(fd_, out + done, size - done)
                   : pread(fd_, out + done, size - done, static_cast<off_t>(offset + done));
      if (count == 0) break;
      if (count < 0 && errno != EINTR && !(is_pipe_ && errno == EAGAIN)) return FromErrno(name_);
      done += std::max<ssize_t>(count, 0);
    }
    return done;
  }

  absl::StatusOr<uint64_t> Size() const override {
    struct stat info = {};
    if (fstat(fd_, &info) != 0) return FromErrno(name_);
    return info.st_size;
  }

  const std::string& name() const override { return name_; }

 private:
  const std::string name_;
  const int fd_;
  const bool is_pipe_;
};

class PosixWritableFile final : public WritableFile {
 public:
  PosixWritableFile(std::string_view name, int fd)
      : name_(name), fd_(fd), written_(std::max<off_t>(lseek(fd, 0, SEEK_END), 0)) {}
  ~PosixWritableFile() override { Close().IgnoreError(); }

  absl::Status Append(std::string_view bytes) override {
    if (fd_ < 0) return errors::FailedPrecondition(name_, "; The file is closed");
    if (buffer_.size() + bytes.size() > kBufferSize) TF_RETURN_IF_ERROR(Flush());
    if (bytes.size() > kBufferSize) return Write(bytes);
    buffer_.append(bytes);
    return failure_;
  }

  absl::Status Flush() override {
    const absl::Status status = Write(buffer_);
    buffer_.clear();
    return status;
  }

  absl::Status Sync() override {
    TF_RETURN_IF_ERROR(Flush());
    // EINVAL: a pipe, or a file system that has nothing to sync.
    if (fdatasync(fd_) != 0 && errno != EINVAL) failure_ = FromErrno(name_);
    return failure_;
  }

  absl::Status Close() override {
    if (fd_ < 0) return absl::OkStatus();
    absl::Status status = Flush();
    status.Update(StatusOfCall(close(std::exchange(fd_, -1)), name_));
    return status;
  }

  uint64_t Tell() const override { return written_ + buffer_.size(); }

  void ExpectSync() override { next_write_back_ = written_ + kWriteBackSize; }

 private:
  static constexpr size_t kBufferSize = size_t{64} << 10;
  static constexpr uint64_t kWriteBackSize = uint64_t{8} << 20;

  absl::Status Write(std::string_view bytes) {
    while (!bytes.empty() && failure_.ok()) {
      const ssize_t count = write(fd_, bytes.data(), bytes.size());
      if (count < 0) {
        if (errno == EINTR) continue;
        failure_ = errno == EAGAIN ? AwaitReady(fd_, POLLOUT, name_) : FromErrno(name_);
        continue;
      }
      bytes.remove_prefix(count);
      written_ += count;
    }
    if (written_ >= next_write_back_) {
      sync_file_range(fd_, 0, 0, SYNC_FILE_RANGE_WRITE);  // Sync reports any failure.
      ExpectSync();
    }
    return failure_;
  }

  const std::string name_;
  int fd_;
  uint64_t written_;
  uint64_t next_write_back_ = UINT64_MAX;
  std::string buffer_;
  absl::Status failure_;  // Final: writing on after lost bytes would leave a hole.
};

class PosixFileSystem final : public FileSystem {
 public:
  absl::StatusOr<std::unique_ptr<RandomAccessFile>> OpenForReading(std::string_view path) override {
    TF_ASSIGN_OR_RETURN(const int fd, OpenDescriptor(path, O_RDONLY));
    return std::make_unique<PosixReadableFile>(path, fd);
  }

  absl::StatusOr<std::unique_ptr<WritableFile>> OpenForWriting(std::string_view path,
                                                               WriteMode mode) override {
    const int flags = mode == WriteMode::kAppend ? O_APPEND : O_TRUNC;
    TF_ASSIGN_OR_RETURN(const int fd, OpenDescriptor(path, O_WRONLY | O_CREAT | flags));
    return std::make_unique<PosixWritableFile>(path, fd);
  }

  absl::StatusOr<FileStat> Stat(std::string_view path) override {
    struct stat info = {};
    if (stat(LocalPath(path).c_str(), &info) != 0) {
      if (errno == ENOTDIR) errno = ENOENT;  // Nothing is inside a file.
      return FromErrno(path);
    }
    return FileStat{static_cast<uint64_t>(info.st_size),
                    info.st_mtim.tv_sec * int64_t{1000000000} + info.st_mtim.tv_nsec,
                    S_ISDIR(info.st_mode)};
  }

  absl::StatusOr<std::vector<std::string>> ListDirectory(std::string_view path) override {
    const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(LocalPath(path).c_str()), closedir);
    if (folder == nullptr) return FromErrno(path);
    std::vector<std::string> names;
    while (const dirent* entry = readdir(folder.get())) {
      const std::string_view name = entry->d_name;
      if (name != "." && name != "..") names.emplace_back(name);
    }
    return names;
  }

  absl::Status MakeDirectory(std::string_view path) override {
    return StatusOfCall(mkdir(LocalPath(path).c_str(), 0777), path);
  }

  absl::Status DeleteFile(std::string_view path) override {
    return StatusOfCall(unlink(LocalPath(path).c_str()), path);
  }

  absl::Status DeleteDirectory(std::string_view path) override {
    return StatusOfCall(rmdir(LocalPath(path).c_str()), path);
  }

  absl::Status Rename(std::string_view from, std::string_view to) override {
    const std::string what = absl::StrCat(from, " to ", to);
    return StatusOfCall(std::rename(LocalPath(from).c_str(), LocalPath(to).c_str()), what);
  }
};

}  // namespace

std::unique_ptr<FileSystem> NewPosixFileSystem() { return std::make_unique<PosixFileSystem>(); }

}  // namespace headrace
