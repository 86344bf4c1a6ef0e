#include <thread>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_join.h"
#include "tensorflow/c/sessions.h"
#include "tensorflow/c/tf_files.h"
#include "tensorflow/core/lib/io/record_reader.h"
#include "tensorflow/core/lib/io/record_writer.h"
#include "tensorflow/core/platform/files/file_system.h"
#include "tensorflow/core/platform/files/interruption.h"
#include "tensorflow/core/util/checkpoint/reader.h"

struct TF_InputFile {
  std::unique_ptr<headrace::RandomAccessFile> file;
};
struct TF_OutputFile {
  std::unique_ptr<headrace::WritableFile> file;
  std::thread::id user = {};  // See InTurn.
};
struct TF_RecordReader {
  std::unique_ptr<headrace::io::RecordReader> reader;
  std::thread::id user = {};
};
struct TF_RecordWriter {
  std::unique_ptr<headrace::io::RecordWriter> writer;
  std::thread::id user = {};
};
struct TF_CheckpointReader {
  std::unique_ptr<headrace::checkpoint::Reader> reader;
};

namespace headrace::capi {
namespace {

// Wraps what `open` returns in a new Handle.
template <typename Handle, typename Open>
Handle* Opened(TF_Status* status, Open open) {
  return GuardOr<Handle*>(nullptr, status, [&]() -> absl::StatusOr<Handle*> {
    const files::Interruption interruption(Interruptible(nullptr).poll);
    TF_ASSIGN_OR_RETURN(auto object, open());
    return new Handle{std::move(object)};
  });
}

// Does `work`, which may wait for a pipe. The caller's own lock, such as Python's, keeps other
// calls off the handle, except while `should_cancel` runs.
template <typename Handle, typename Work>
void InTurn(Handle* handle, TF_Status* status, Work work) {
  Guard(status, [&]() -> absl::Status {
    const files::Interruption interruption(Interruptible(nullptr).poll);
    while (handle->user != std::thread::id()) {
      if (handle->user == std::this_thread::get_id()) {
        return errors::FailedPrecondition("The file is in use by the call that was interrupted");
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      TF_RETURN_IF_ERROR(files::Interruption::Check());
    }
    handle->user = std::this_thread::get_id();
    const absl::Cleanup finish = [&] { handle->user = {}; };
    return work();
  });
}

absl::Status WriteFields(const absl::StatusOr<std::vector<std::string>>& fields, TF_Buffer* out) {
  TF_RETURN_IF_ERROR(fields.status());
  std::string joined;
  for (const std::string& field : *fields) joined.append(field).push_back('\0');
  return WriteBuffer(joined, out);
}

}  // namespace

extern "C" {

void TF_FileStatistics(const char* path, int64_t statistics[3], TF_Status* status) {
  Guard(status, [&]() -> absl::Status {
    TF_ASSIGN_OR_RETURN(const FileStat stat, files::Stat(path));
    statistics[0] = static_cast<int64_t>(stat.length);
    statistics[1] = stat.mtime_nsec;
    statistics[2] = stat.is_directory ? 1 : 0;
    return absl::OkStatus();
  });
}

void TF_FileListDirectory(const char* path, TF_Buffer* names, TF_Status* status) {
  Guard(status, [&] { return WriteFields(files::ListDirectory(path), names); });
}

void TF_FileGlob(const char* pattern, TF_Buffer* paths, TF_Status* status) {
  Guard(status, [&] { return WriteFields(files::Glob(pattern), paths); });
}

void TF_FileMakeDirectory(const char* path, unsigned char parents, TF_Status* status) {
  Guard(status,
        [&] { return parents ? files::MakeDirectories(path) : files::MakeDirectory(path); });
}

void TF_FileDelete(const char* path, unsigned char recursively, TF_Status* status) {
  Guard(status,
        [&] { return recursively ? files::DeleteRecursively(path) : files::DeleteFile(path); });
}

void TF_FileRename(const char* source, const char* target, TF_Status* status) {
  Guard(status, [&] { return files::Rename(source, target); });
}

void TF_FileCopy(const char* source, const char* target, TF_Status* status) {
  Guard(status, [&] {
    const files::Interruption interruption(Interruptible(nullptr).poll);
    return files::Copy(source, target);
  });
}

void TF_FileWriteAtomically(const char* target, const void* value, size_t length,
                            TF_Status* status) {
  Guard(status, [&] { return files::WriteFileAtomically(target, Bytes(value, length)); });
}

TF_InputFile* TF_NewInputFile(const char* path, TF_Status* status) {
  return Opened<TF_InputFile>(status, [&] { return files::OpenForReading(path); });
}

void TF_DeleteInputFile(TF_InputFile* file) { delete file; }

int64_t TF_InputFileSize(TF_InputFile* file, TF_Status* status) {
  return GuardOr<int64_t>(0, status, [&] { return file->file->Size(); });
}

int64_t TF_InputFileRead(TF_InputFile* file, int64_t offset, void* into, size_t capacity,
                         TF_Status* status) {
  return GuardOr<int64_t>(0, status, [&] {
    const files::Interruption interruption(Interruptible(nullptr).poll);
    return file->file->Read(offset, capacity, static_cast<char*>(into));
  });
}

TF_OutputFile* TF_NewOutputFile(const char* path, unsigned char append, TF_Status* status) {
  const WriteMode mode = append ? WriteMode::kAppend : WriteMode::kTruncate;
  return Opened<TF_OutputFile>(status, [&] { return files::OpenForWriting(path, mode); });
}

void TF_DeleteOutputFile(TF_OutputFile* file) { delete file; }

void TF_OutputFileWrite(TF_OutputFile* file, const void* value, size_t length, TF_Status* status) {
  InTurn(file, status, [&] { return file->file->Append(Bytes(value, length)); });
}

int64_t TF_OutputFileTell(TF_OutputFile* file) { return static_cast<int64_t>(file->file->Tell()); }

void TF_OutputFileFlush(TF_OutputFile* file, TF_Status* status) {
  InTurn(file, status, [&] { return file->file->Flush(); });
}

void TF_OutputFileClose(TF_OutputFile* file, TF_Status* status) {
  InTurn(file, status, [&] { return file->file->Close(); });
}

TF_RecordReader* TF_NewRecordReader(const char* path, const char* compression, int64_t offset,
                                    TF_Status* status) {
  return Opened<TF_RecordReader>(status,
                                 [&]() -> absl::StatusOr<std::unique_ptr<io::RecordReader>> {
    TF_ASSIGN_OR_RETURN(const io::Compression kind, io::ParseCompression(compression));
    TF_ASSIGN_OR_RETURN(auto reader, io::RecordReader::Open(path, kind));
                                   TF_RETURN_IF_ERROR(reader->Seek(offset));
                                   return reader;
                                 });
}

void TF_DeleteRecordReader(TF_RecordReader* reader) { delete reader; }

int64_t TF_RecordReaderTell(TF_RecordReader* reader) {
  return static_cast<int64_t>(reader->reader->Tell());
}

void TF_RecordReaderNext(TF_RecordReader* reader, TF_Buffer* record, TF_Status* status) {
  InTurn(reader, status, [&]() -> absl::Status {
    std::string_view bytes;
    TF_ASSIGN_OR_RETURN(const bool found, reader->reader->Next(&bytes));
    if (!found) return errors::OutOfRange("There are no more records");
    *record = {bytes.data(), bytes.size(), nullptr};
    return absl::OkStatus();
  });
}

TF_RecordWriter* TF_NewRecordWriter(const char* path, const char* compression, int level,
                                    int window_bits, int mem_level, int strategy, int flush_mode,
                                    TF_Status* status) {
  return Opened<TF_RecordWriter>(
      status, [&]() -> absl::StatusOr<std::unique_ptr<io::RecordWriter>> {
    TF_ASSIGN_OR_RETURN(const io::Compression kind, io::ParseCompression(compression));
        return io::RecordWriter::Open(path, kind,
                                      {level, window_bits, mem_level, strategy, flush_mode});
      });
}

void TF_DeleteRecordWriter(TF_RecordWriter* writer) { delete writer; }

void TF_RecordWriterWrite(TF_RecordWriter* writer, const void* value, size_t length,
                          TF_Status* status) {
  InTurn(writer, status, [&] { return writer->writer->Write(Bytes(value, length)); });
}

void TF_RecordWriterFlush(TF_RecordWriter* writer, TF_Status* status) {
  InTurn(writer, status, [&] { return writer->writer->Flush(); });
}

void TF_RecordWriterClose(TF_RecordWriter* writer, TF_Status* status) {
  InTurn(writer, status, [&] { return writer->writer->Close(); });
}

TF_CheckpointReader* TF_NewCheckpointReader(const char* path, TF_Status* status) {
  return Opened<TF_CheckpointReader>(status, [&] { return checkpoint::Reader::Open(path); });
}

void TF_DeleteCheckpointReader(TF_CheckpointReader* reader) { delete reader; }

void TF_CheckpointReaderList(TF_CheckpointReader* reader, TF_Buffer* fields, TF_Status* status) {
  Guard(status, [&] {
    std::vector<std::string> all;
    for (const auto& [name, entry] : reader->reader->entries()) {
      all.insert(all.end(),
                 {name.substr(0, name.find('\0')), absl::StrCat(static_cast<int>(entry.dtype)),
                  absl::StrJoin(entry.shape.dims(), " ")});
    }
    return WriteFields(all, fields);
  });
}

TF_Tensor* TF_CheckpointReaderGetTensor(TF_CheckpointReader* reader, const char* name,
                                        TF_Status* status) {
  return GuardOr<TF_Tensor*>(nullptr, status, [&]() -> absl::StatusOr<TF_Tensor*> {
    TF_ASSIGN_OR_RETURN(Tensor value, reader->reader->Read(name));
    return GiveAway(std::move(value));
  });
}

}  // extern "C"
}  // namespace headrace::capi
