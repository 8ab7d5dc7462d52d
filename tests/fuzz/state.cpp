// A journal's JSON on the first line, and then a state. Both are given past their checksums, which
// would otherwise turn every input away.
#include "state/state.hpp"

#include "base/text.hpp"
#include "fuzz.hpp"
#include "state/checksum.hpp"
#include "state/journal.hpp"

namespace gk {

void fuzz(std::string_view input) {
  const auto [json, bytes] = cut(input, '\n');
  State state = State::from_bytes(std::string(bytes)).value_or(State());
  if (auto journal = Journal::parse(concat(std::to_string(crc32(json)), "\n", json))) {
    journal->stamp = state.stamp;
    fold(*journal, state);
  }
  const std::string saved = state.to_bytes();
  const auto loaded = State::from_bytes(saved);
  require(loaded && loaded->to_bytes() == saved);
}

}  // namespace gk
