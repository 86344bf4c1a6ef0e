// A run of bytes, usually a serialized protocol buffer.

#ifndef TENSORFLOW_C_TF_BUFFER_H_
#define TENSORFLOW_C_TF_BUFFER_H_

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// A function that writes to a buffer wants an empty one, from TF_NewBuffer.
typedef struct TF_Buffer {
  const void* data;
  size_t length;
  void (*data_deallocator)(void* data, size_t length);  // Called by TF_DeleteBuffer, if set.
} TF_Buffer;

TF_Buffer* TF_NewBuffer(void);

// Copies the bytes. Returns NULL if there is no memory for them.
TF_Buffer* TF_NewBufferFromString(const void* data, size_t length);

void TF_DeleteBuffer(TF_Buffer* buffer);

// Returns `*buffer`, for languages that cannot dereference a pointer.
TF_Buffer TF_GetBuffer(TF_Buffer* buffer);

#ifdef __cplusplus
}
#endif

#endif  // TENSORFLOW_C_TF_BUFFER_H_
