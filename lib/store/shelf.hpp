// A folder of sealed files, of which only those most recently put there are kept.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/hash.hpp"
#include "store/sealed.hpp"

namespace gk {

class Shelf {
 public:
  Shelf(std::string folder, std::size_t capacity)
      : folder_(std::move(folder)), capacity_(capacity) {}

  // A shelf that cannot be written only costs time.
  void put(const Digest& key, std::string_view bytes) const;
  [[nodiscard]] std::optional<std::string> get(const Digest& key) const;
  [[nodiscard]] std::optional<Sealed> map(const Digest& key) const;
  [[nodiscard]] std::optional<std::string> newest() const;

 private:
  [[nodiscard]] std::vector<std::string> newest_first() const;

  std::string folder_;
  std::size_t capacity_;
};

}  // namespace gk
