// The wire format of protocol buffers, read in place.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tensorflow/core/lib/io/coding.h"

namespace headrace::wire {

enum class Type : uint8_t { kVarint = 0, kFixed64 = 1, kBytes = 2, kFixed32 = 5 };

inline constexpr int kMaxVarintBytes = 10;

struct Field {
  bool IsMessage(uint64_t wanted) const { return number == wanted && type == Type::kBytes; }

  uint64_t number = 0;
  Type type = Type::kVarint;
  std::string_view bytes;  // The value, without its tag and length.
};

// Takes a field off the front of `message`. False if there is no whole one. Groups are not read.
inline bool TakeField(std::string_view& message, Field& field) {
  uint64_t tag = 0;
  if (!io::ConsumeVarint(message, tag) || tag >> 3 == 0) return false;
  field.number = tag >> 3;
  field.type = static_cast<Type>(tag & 7);
  uint64_t size = 0;
  switch (field.type) {
    case Type::kBytes:
      if (!io::ConsumeVarint(message, size)) return false;
      break;
    case Type::kVarint: {
      std::string_view after = message;
      if (!io::ConsumeVarint(after, size)) return false;
      size = message.size() - after.size();
      break;
    }
    case Type::kFixed32:
      size = 4;
      break;
    case Type::kFixed64:
      size = 8;
      break;
    default:
      return false;
  }
  if (size > message.size()) return false;
  field.bytes = std::string_view(message.data(), size);
  message.remove_prefix(size);
  return true;
}

// Calls `visit` with each field. False if the message is malformed, or once `visit` returns false.
template <typename Visit>
bool ForEachField(std::string_view message, Visit visit) {
  for (Field field; !message.empty();) {
    if (!TakeField(message, field) || !visit(field)) return false;
  }
  return true;
}

inline void AppendInt(std::string& message, int number, uint64_t value) {
  io::AppendVarint(message, number << 3 | static_cast<int>(Type::kVarint));
  io::AppendVarint(message, value);
}

inline void AppendBytes(std::string& message, int number, std::string_view bytes) {
  io::AppendVarint(message, number << 3 | static_cast<int>(Type::kBytes));
  io::AppendVarint(message, bytes.size());
  message.append(bytes);
}

}  // namespace headrace::wire
