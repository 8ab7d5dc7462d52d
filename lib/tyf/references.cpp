#include "tyf/references.hpp"

#include "base/text.hpp"

namespace gk {

const Definition* owner_at(const Program& program, ModuleId module, std::uint32_t line) {
  const Definition* found = nullptr;
  for (const Definition& definition : program.definitions_in(module)) {
    const Def& def = *definition.def;
    if (definition.unit->is_old || line < def.first_line || line > def.last_line) continue;
    // One statement may bind a name on each of its lines.
    const bool is_sibling = found != nullptr && found->def->kind == def.kind &&
                            found->def->first_line == def.first_line;
    if (def.kind != DefKind::kDoctest && !def.has(Def::kNoValue) &&
        (!is_sibling || def.line == line)) {
      found = &definition;
    }
  }
  return found;
}

bool is_inside(const Program& program, SymbolId id, SymbolId outer) {
  while (id != kNone && id != outer) id = program.symbol(id).parent;
  return id != kNone;
}

std::string_view lines_of(std::string_view text, std::uint32_t first, std::uint32_t last) {
  for (std::uint32_t line = 1; line < first; ++line) text = cut(text, '\n').second;
  std::string_view after = text;
  for (std::uint32_t line = first; line <= last; ++line) after = cut(after, '\n').second;
  return text.substr(0, text.size() - after.size());
}

}  // namespace gk
