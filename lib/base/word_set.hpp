#pragma once

#include <string_view>

#include "base/hash.hpp"
#include "base/id_map.hpp"
#include "base/text.hpp"

namespace gk {

// A fixed vocabulary, written as one string of words with spaces between them.
class WordSet {
 public:
  explicit WordSet(std::string_view words) : words_(words.size() / 4) {
    for (const std::string_view word : split(words, ' ')) words_.insert(hash64(word), 0);
  }

  [[nodiscard]] bool has(std::string_view word) const {
    return words_.find(hash64(word)) != IdMap::kAbsent;
  }

  // Whether it has a dotted name or one of its prefixes: "os.path" covers "os.path.join".
  [[nodiscard]] bool covers(std::string_view dotted) const {
    for (; !dotted.empty(); dotted = without_last_part(dotted, '.')) {
      if (has(dotted)) return true;
    }
    return false;
  }

 private:
  IdMap words_;
};

}  // namespace gk
