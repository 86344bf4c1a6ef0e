#pragma once

#include <csetjmp>
#include <cstdio>

#include "absl/functional/function_ref.h"

namespace headrace::codecs {

// Catches the failures of a C library whose error handler must not return.
class ErrorTrap {
 public:
  // False if `calls` ended in Fail. That skips destructors, so `calls` must own nothing.
  [[nodiscard]] bool Run(absl::FunctionRef<void()> calls) {
    if (setjmp(resume_) != 0) return false;
    calls();
    return true;
  }

  [[noreturn]] void Fail(const char* message) {
    std::snprintf(message_, sizeof(message_), "%s", message);
    std::longjmp(resume_, 1);
  }

  const char* message() const { return message_; }

 private:
  std::jmp_buf resume_ = {};
  char message_[256] = "";
};

}  // namespace headrace::codecs
