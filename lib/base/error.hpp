// The one failure type. lib/ throws it; a command's main prints it and exits 2.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace gk {

class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& cause, std::string hint = "")
      : std::runtime_error(cause), hint_(std::move(hint)) {}

  // The next step for the user; may be empty.
  [[nodiscard]] const std::string& hint() const { return hint_; }

 private:
  std::string hint_;
};

}  // namespace gk
