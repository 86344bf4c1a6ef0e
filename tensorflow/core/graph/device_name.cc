#include "tensorflow/core/graph/device_name.h"

#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace headrace {
namespace {

bool ParsePart(std::string_view text, std::optional<int>& part) {
  return text == "*" || (absl::SimpleAtoi(text, &part.emplace()) && *part >= 0);
}

bool ParsePart(std::string_view text, std::optional<std::string>& part) {
  if (text != "*") part = text;
  return !text.empty();
}

bool ParseSection(std::string_view section, DeviceName& name) {
  std::vector<std::string> words = absl::StrSplit(section, ':');
  if (words.size() < 2) return false;
  if (words.size() == 2) {
    if (words[0] == "job") return ParsePart(words[1], name.job);
    if (words[0] == "replica") return ParsePart(words[1], name.replica);
    if (words[0] == "task") return ParsePart(words[1], name.task);
  }
  const bool is_long_form = words[0] == "device";
  if (is_long_form) words.erase(words.begin());
  const std::string type = absl::AsciiStrToUpper(words[0]);
  if (words.size() > 2 || !(is_long_form || type == "CPU" || type == "GPU")) return false;
  return ParsePart(type, name.type) && (words.size() == 1 || ParsePart(words[1], name.index));
}

}  // namespace

absl::StatusOr<DeviceName> DeviceName::Parse(std::string_view text) {
  DeviceName name;
  for (const std::string_view section : absl::StrSplit(text, '/', absl::SkipEmpty())) {
    if (!ParseSection(section, name)) {
      return errors::InvalidArgument("Malformed device specification '", text, "'");
    }
  }
  return name;
}

bool DeviceName::IsCompatibleWith(const DeviceName& other) const {
  const auto agree = [](const auto& a, const auto& b) { return !a || !b || a == b; };
  return agree(job, other.job) && agree(replica, other.replica) && agree(task, other.task) &&
         agree(type, other.type) && agree(index, other.index);
}

void DeviceName::FillFrom(const DeviceName& other) {
  if (!job) job = other.job;
  if (!replica) replica = other.replica;
  if (!task) task = other.task;
  if (!type) type = other.type;
  if (!index) index = other.index;
}

std::string DeviceName::ToString() const {
  std::string text;
  if (job) absl::StrAppend(&text, "/job:", *job);
  if (replica) absl::StrAppend(&text, "/replica:", *replica);
  if (task) absl::StrAppend(&text, "/task:", *task);
  if (type || index) {
    absl::StrAppend(&text, "/device:", type.value_or("*"), ":", index ? absl::StrCat(*index) : "*");
  }
  return text;
}

}  // namespace headrace
