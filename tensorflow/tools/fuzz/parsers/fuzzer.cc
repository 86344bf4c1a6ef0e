// libFuzzer's entry points. The first argument, --target=NAME, picks the parser.

#include <filesystem>
#include <fstream>
#include <iostream>
#include <random>

#include "absl/strings/strip.h"
#include "google/protobuf/unknown_field_set.h"
#include "tensorflow/tools/fuzz/parsers/target.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace headrace::fuzz {
namespace {

using google::protobuf::UnknownField;
using google::protobuf::UnknownFieldSet;

const Target* chosen = nullptr;

void Choose(std::string_view flag) {
  const auto found = Targets().find(std::string(absl::StripPrefix(flag, "--target=")));
  if (found == Targets().end()) {
    std::cerr << "The targets are:";
    for (const auto& [name, target] : Targets()) std::cerr << " " << name;
    std::cerr << "\n";
    std::exit(2);
  }
  chosen = &found->second;
  std::filesystem::create_directory("corpus");
  if (!std::filesystem::is_empty("corpus")) return;
  int count = 0;
  for (const std::string& seed : chosen->seeds()) {
    std::ofstream(absl::StrCat("corpus/seed", count++), std::ios::binary) << seed;
  }
}

// Edits a protocol buffer of any type, keeping the lengths of the fields around the edit right.
class MessageEditor {
 public:
  explicit MessageEditor(unsigned seed) : random_(seed) {}

  bool OneIn(int n) { return Below(n) == 0; }

  void Edit(std::string& bytes) {
    UnknownFieldSet fields;
    if (OneIn(24) || !fields.ParseFromString(bytes)) return EditBytes(bytes);
    if (fields.empty() || OneIn(16)) {
      const int number = 1 + Below(OneIn(2) ? 4 : 17);
      OneIn(2) ? fields.AddVarint(number, Number()) : fields.AddLengthDelimited(number, "");
    } else if (const int i = Below(fields.field_count()); OneIn(16)) {
      fields.DeleteSubrange(i, 1);
    } else if (OneIn(16)) {
      UnknownFieldSet copy;
      copy.AddField(fields.field(i));
      fields.MergeFrom(copy);
    } else {
      EditField(*fields.mutable_field(i));
    }
    static_cast<void>(fields.SerializeToString(&bytes));
  }

 private:
  int Below(int n) { return static_cast<int>(random_() % n); }

  // Small, or beside a limit of the integer types.
  uint64_t Number() {
    constexpr int kExponents[] = {8, 31, 32, 62, 63};
    if (OneIn(2)) return Below(OneIn(2) ? 6 : 26) - 2;
    const uint64_t size = (uint64_t{1} << kExponents[Below(std::size(kExponents))]) - Below(2);
    return OneIn(4) ? -size : size;
  }

  void EditField(UnknownField& field) {
    if (field.type() == UnknownField::TYPE_VARINT) field.set_varint(Number());
    if (field.type() == UnknownField::TYPE_FIXED32) field.set_fixed32(random_());
    if (field.type() != UnknownField::TYPE_LENGTH_DELIMITED) return;
    std::string bytes(field.length_delimited());
    Edit(bytes);
    field.set_length_delimited(bytes);
  }

  void EditBytes(std::string& bytes) {
    const size_t size = bytes.size();
    bytes.resize(std::max<size_t>(OneIn(2) ? size : size + 16, 1));
    bytes.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(bytes.data()), size, bytes.size()));
  }

  std::minstd_rand random_;
};

}  // namespace

extern "C" {

int LLVMFuzzerInitialize(int* argc, char*** argv) {
  Choose(*argc > 1 ? (*argv)[1] : "");
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  chosen->run({reinterpret_cast<const char*>(data), size}).IgnoreError();
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  MessageEditor editor(seed);
  if (!chosen->takes_messages || editor.OneIn(8)) return LLVMFuzzerMutate(data, size, max_size);
  std::string bytes(data, data + size);
  editor.Edit(bytes);
  return bytes.copy(reinterpret_cast<char*>(data), max_size);
}

}  // extern "C"

}  // namespace headrace::fuzz
