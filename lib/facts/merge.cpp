#include "facts/merge.hpp"

#include <algorithm>

#include "facts/builder.hpp"

namespace gk {

std::optional<std::string> merge_inner_uses(const Facts& now, const Facts& old) {
  if (std::ranges::equal(now.defs(), old.defs(), {}, &Def::inner, &Def::inner)) return std::nullopt;
  FactsBuilder out;
  for (std::size_t i = 0; i < now.defs().size(); ++i) {
    const Def& def = now.defs()[i];
    out.copy_def(def, now.name(def));
    for (const Use& use : now.uses(def)) {
      if (use.kind == UseKind::kPower) {
        out.add_power(static_cast<Power>(use.text), use.flags, use.line);
      } else {
        out.add_use(use.kind, now.text(use), use.flags, use.line);
      }
    }
    for (const Use& use : old.inner_uses(old.defs()[i]))
      out.add_use(use.kind, old.text(use), use.flags, /*line=*/0);
  }
  return out.finish();
}

}  // namespace gk
