// Files, record files and checkpoints, for front ends. This is no part of TensorFlow's C API.
//
// A path may be a URI whose scheme names a registered file system. Every failure names the file.
// Unless it says otherwise, an object is for one thread at a time.

#ifndef TENSORFLOW_C_TF_FILES_H_
#define TENSORFLOW_C_TF_FILES_H_

#include "tensorflow/c/c_api.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- Paths ----

// Stores the length, the time of the last change in nanoseconds, and 1 for a folder or else 0.
void TF_FileStatistics(const char* path, int64_t statistics[3], TF_Status* status);

// These write sorted names, each followed by a NUL byte.
void TF_FileListDirectory(const char* path, TF_Buffer* names, TF_Status* status);
void TF_FileGlob(const char* pattern, TF_Buffer* paths, TF_Status* status);

// With `parents`, also makes those, and accepts a folder that exists.
void TF_FileMakeDirectory(const char* path, unsigned char parents, TF_Status* status);
void TF_FileDelete(const char* path, unsigned char recursively, TF_Status* status);

// These replace `target`.
void TF_FileRename(const char* source, const char* target, TF_Status* status);
void TF_FileCopy(const char* source, const char* target, TF_Status* status);
void TF_FileWriteAtomically(const char* target, const void* value, size_t length,
                            TF_Status* status);

// ---- Open files ----

typedef struct TF_InputFile TF_InputFile;  // Thread-safe.

TF_InputFile* TF_NewInputFile(const char* path, TF_Status* status);
void TF_DeleteInputFile(TF_InputFile* file);
int64_t TF_InputFileSize(TF_InputFile* file, TF_Status* status);

// Returns how many bytes it stored: less than `capacity` only at the end of the file.
int64_t TF_InputFileRead(TF_InputFile* file, int64_t offset, void* into, size_t capacity,
                         TF_Status* status);

typedef struct TF_OutputFile TF_OutputFile;

TF_OutputFile* TF_NewOutputFile(const char* path, unsigned char append, TF_Status* status);
void TF_DeleteOutputFile(TF_OutputFile* file);
void TF_OutputFileWrite(TF_OutputFile* file, const void* value, size_t length, TF_Status* status);
int64_t TF_OutputFileTell(TF_OutputFile* file);
void TF_OutputFileFlush(TF_OutputFile* file, TF_Status* status);
void TF_OutputFileClose(TF_OutputFile* file, TF_Status* status);

// ---- TFRecord files. `compression` is "", "ZLIB" or "GZIP". ----

typedef struct TF_RecordReader TF_RecordReader;

TF_RecordReader* TF_NewRecordReader(const char* path, const char* compression, int64_t offset,
                                    TF_Status* status);
void TF_DeleteRecordReader(TF_RecordReader* reader);
int64_t TF_RecordReaderTell(TF_RecordReader* reader);

// Points `record` at bytes that last until the next call. The end of the file is TF_OUT_OF_RANGE.
// After a failure the reader stays where it was, and may try again.
void TF_RecordReaderNext(TF_RecordReader* reader, TF_Buffer* record, TF_Status* status);

typedef struct TF_RecordWriter TF_RecordWriter;

// The numbers are zlib's.
TF_RecordWriter* TF_NewRecordWriter(const char* path, const char* compression, int level,
                                    int window_bits, int mem_level, int strategy, int flush_mode,
                                    TF_Status* status);
void TF_DeleteRecordWriter(TF_RecordWriter* writer);
void TF_RecordWriterWrite(TF_RecordWriter* writer, const void* value, size_t length,
                          TF_Status* status);
void TF_RecordWriterFlush(TF_RecordWriter* writer, TF_Status* status);
void TF_RecordWriterClose(TF_RecordWriter* writer, TF_Status* status);

// ---- Checkpoints of either version ----

typedef struct TF_CheckpointReader TF_CheckpointReader;  // Thread-safe.

TF_CheckpointReader* TF_NewCheckpointReader(const char* path, TF_Status* status);
void TF_DeleteCheckpointReader(TF_CheckpointReader* reader);

// Writes three fields for each tensor, each followed by a NUL byte: its name, its TF_DataType in
// decimal, and its sizes with spaces between them.
void TF_CheckpointReaderList(TF_CheckpointReader* reader, TF_Buffer* fields, TF_Status* status);

TF_Tensor* TF_CheckpointReaderGetTensor(TF_CheckpointReader* reader, const char* name,
                                        TF_Status* status);

#ifdef __cplusplus
}
#endif

#endif  // TENSORFLOW_C_TF_FILES_H_
