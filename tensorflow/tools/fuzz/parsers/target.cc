#include "tensorflow/tools/fuzz/parsers/target.h"

#include <cstdlib>
#include <iostream>

#include "tensorflow/core/lib/io/coding.h"

namespace headrace::fuzz {

std::map<std::string, Target>& Targets() {
  static auto& targets = *new std::map<std::string, Target>;
  return targets;
}

void Require(bool is_kept, std::string_view promise) {
  if (is_kept) return;
  std::cerr << "Broken promise: " << promise << "\n";
  std::abort();
}

std::string Field(int number, std::string_view bytes) {
  constexpr int kLengthDelimited = 2;
  std::string message;
  io::AppendVarint(message, number << 3 | kLengthDelimited);
  io::AppendVarint(message, bytes.size());
  return message.append(bytes);
}

std::vector<Tensor> SampleTensors() {
  std::vector<Tensor> tensors = {Tensor::Vector<std::string>({"one", "", "three"}),
                                 Tensor::Scalar(1.5f), Tensor::Vector<int64_t>({})};
  for (int number = 1; IsValid(static_cast<DataType>(number)); ++number) {
    const auto type = static_cast<DataType>(number);
    if (!IsPlain(type)) continue;
    Tensor& tensor = tensors.emplace_back(Tensor::Allocate(type, {2, 2}).value());
    std::fill_n(tensor.mutable_bytes(), tensor.num_bytes(), std::byte{1});
  }
  return tensors;
}

bool AreEqual(const Tensor& a, const Tensor& b) {
  if (a.dtype() != b.dtype() || a.shape() != b.shape()) return false;
  if (a.dtype() == DataType::kString) return a.flat<std::string>() == b.flat<std::string>();
  if (a.dtype() == DataType::kResource) {
    const auto x = a.flat<ResourceHandle>();
    return std::equal(x.begin(), x.end(), b.data<ResourceHandle>(), [](auto& p, auto& q) {
      return p.device == q.device && p.container == q.container && p.name == q.name;
    });
  }
  const std::string_view bytes(a.data<char>(), a.num_bytes());
  Require(a.dtype() != DataType::kBool ||
              bytes.find_first_not_of({"\0\1", 2}) == std::string_view::npos,
          "a bool is 0 or 1");
  return bytes == std::string_view(b.data<char>(), b.num_bytes());
}

}  // namespace headrace::fuzz
