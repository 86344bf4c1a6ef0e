// Files that are compressed as a whole.
#pragma once

#include <memory>
#include <string_view>

#include "tensorflow/core/platform/files/file_system.h"

namespace headrace::io {

enum class Compression { kNone, kZlib, kGzip };

// Of "", "ZLIB" or "GZIP".
absl::StatusOr<Compression> ParseCompression(std::string_view name);

// The arguments of zlib's deflateInit2, and the mode in which each write is deflated.
struct DeflateOptions {
  int level = -1;
  int window_bits = 15;
  int mem_level = 9;
  int strategy = 0;
  int flush_mode = 0;
};

// A file that compresses what it is given into `file`; with kNone, `file` itself.
absl::StatusOr<std::unique_ptr<WritableFile>> Compressing(std::unique_ptr<WritableFile> file,
                                                          Compression compression,
                                                          const DeflateOptions& options = {});

// Reads the uncompressed bytes of a file in order.
class Inflater {
 public:
  // `file` must outlive it.
  Inflater(const RandomAccessFile& file, Compression compression);
  ~Inflater();

  // Returns how many bytes it stored: 0 only at the end. Damage or truncation is DataLoss, which
  // comes after all the bytes before it.
  absl::StatusOr<size_t> Read(size_t size, char* out);

 private:
  struct State;
  const std::unique_ptr<State> state_;
};

}  // namespace headrace::io
