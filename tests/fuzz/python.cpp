// The pre-pass, the fact walk, the scan of other text, and the comparison of two versions.
#include "change/compare.hpp"
#include "facts/extract.hpp"
#include "fuzz.hpp"

namespace gk {
namespace {

// Later stages index with these numbers unchecked.
void check_indexes(const Facts& facts) {
  require(!facts.defs().empty());
  for (const Def& def : facts.defs()) {
    require(def.name < facts.string_count());
    require(def.parent == kNone || def.parent < facts.defs().size());
    require(def.guard == kNone || def.guard < facts.defs().size());
    require(def.first_use <= def.first_inner_use && def.first_inner_use <= def.end_use &&
            def.end_use <= facts.all_uses().size());
  }
  for (const Use& use : facts.all_uses()) {
    require(use.kind == UseKind::kPower || use.text < facts.string_count());
  }
}

}  // namespace

void fuzz(std::string_view input) {
  const std::string text = extract_text_facts(input);
  check_indexes(Facts(text));

  const std::string whole = extract_python_facts(input);
  const std::string half =
      extract_python_facts(input.substr(0, input.rfind('\n', input.size() / 2)));
  const Facts before(half);
  const Facts after(whole);
  check_indexes(before);
  check_indexes(after);
  if (before.is_opaque() || after.is_opaque()) return;
  require(compare(after, after).empty());
  compare(before, after);
  compare(after, before);
}

}  // namespace gk
