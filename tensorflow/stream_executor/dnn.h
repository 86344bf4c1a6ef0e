#pragma once

namespace headrace::se {

class Dnn {
 public:
  virtual ~Dnn() = default;
};

}  // namespace headrace::se
