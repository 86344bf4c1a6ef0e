// The integers of BMP and WAV headers.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace headrace::codecs {

// The caller has checked that `bytes` reaches that far.
inline uint32_t LoadLittleEndian(std::string_view bytes, size_t offset, int size) {
  uint32_t value = 0;
  for (int i = 0; i < size; ++i)
    value |= uint32_t{static_cast<uint8_t>(bytes[offset + i])} << 8 * i;
  return value;
}

inline void AppendLittleEndian(std::string& bytes, uint32_t value, int size) {
  for (int i = 0; i < size; ++i) bytes.push_back(static_cast<char>(value >> 8 * i));
}

}  // namespace headrace::codecs
