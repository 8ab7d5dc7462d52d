// A folder that lasts as long as a test.
#pragma once

#include <doctest/doctest.h>
#include <unistd.h>

#include <filesystem>
#include <string>

#include "base/files.hpp"
#include "base/text.hpp"

namespace gk {

class Scratch {
 public:
  Scratch() : folder_(canonical(std::filesystem::temp_directory_path()) / "gerenuk-XXXXXX") {
    REQUIRE(mkdtemp(folder_.data()) != nullptr);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { std::filesystem::remove_all(folder_); }

  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] std::string path(std::string_view name) const { return join_path(folder_, name); }
  void write(std::string_view name, std::string_view content) const {
    REQUIRE(write_atomically(path(name), content));
  }

 private:
  std::string folder_;
};

}  // namespace gk
