// What the fuzzer knows of a parser.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tensorflow/core/framework/tensor.h"

namespace headrace::fuzz {

using Inputs = std::vector<std::string>;

struct Target {
  // Inputs that `run` accepts, for the fuzzer to start from.
  Inputs (*seeds)();

  // Returns the parser's verdict, and any is fine. A broken promise aborts.
  absl::Status (*run)(std::string_view input);

  // Whether inputs are protocol buffers, which are best edited a field at a time.
  bool takes_messages = false;
};

std::map<std::string, Target>& Targets();

inline bool AddTarget(const std::string& name, Target target) {
  return Targets().emplace(name, target).second;
}

void Require(bool is_kept, std::string_view promise);

// Where the targets put their files, which are in memory. Checksums are all the same in a program
// that links the targets, so that edited files get past them.
inline constexpr char kFile[] = "memory://fuzz/file";
void PutFile(const std::string& path, std::string_view contents);
void RemoveFiles();

// A message that has only one field, of bytes. Joining messages merges them.
std::string Field(int number, std::string_view bytes);

// One small tensor of each type that can be stored, and a few of other shapes.
std::vector<Tensor> SampleTensors();

// Reads every element of both.
bool AreEqual(const Tensor& a, const Tensor& b);

}  // namespace headrace::fuzz
