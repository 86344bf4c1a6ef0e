// The integers and checksums that record files, tables and checkpoints are made of.
#pragma once

#include <crc32c/crc32c.h>

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace headrace::io {

// Fixed-width integers are little-endian, as is every machine that we run on.
template <typename T>
T LoadFixed(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

template <typename T>
std::string_view BytesOf(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof(T)};
}

inline void AppendVarint(std::string& out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) out.push_back(static_cast<char>(value | 0x80));
  out.push_back(static_cast<char>(value));
}

// Takes a varint off the front of `in`. False if there is no whole one.
inline bool ConsumeVarint(std::string_view& in, uint64_t& value) {
  value = 0;
  for (int shift = 0; shift < 64 && !in.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(in.front());
    in.remove_prefix(1);
    value |= uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return true;
  }
  return false;
}

// The CRC-32C of `bytes`, continuing from that of what came before them.
inline uint32_t Crc(std::string_view bytes, uint32_t before = 0) {
  return crc32c::Extend(before, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
}

// The form in which a checksum is stored, so that data holding checksums can itself be summed.
inline uint32_t MaskCrc(uint32_t crc) { return ((crc >> 15) | (crc << 17)) + 0xa282ead8U; }

}  // namespace headrace::io
