#include "audit/silence.hpp"

#include "base/line_ends.hpp"
#include "base/text.hpp"
#include "facts/names.hpp"

namespace gk {
namespace {

bool has_comment(std::string_view lines, std::string_view words) {
  return std::ranges::any_of(split(lines, '\n'), [&](std::string_view line) {
    return cut(line, '#').second.find(words) != std::string_view::npos;
  });
}

}  // namespace

std::string_view Silence::lines(ModuleId module, std::uint32_t first, std::uint32_t last) {
  const auto [text, is_new] = texts_.try_emplace(module);
  if (is_new) {
    text->second = with_plain_line_ends(workspace_.read(program_.module(module).path).value_or(""));
  }
  return lines_of(text->second, first, last);
}

bool Silence::covers(SymbolId id) {
  const ModuleId module = program_.symbol(id).module;
  for (const std::string& glob : workspace_.settings().audit_ignore) {
    if (glob_match(glob, program_.full_name(id)) || glob_match(glob, program_.qualname(id)) ||
        setting_matches(glob, workspace_.to_record_path(program_.module(module).path))) {
      return true;
    }
  }
  for (const Definition& definition : program_.definitions(id)) {
    const Def& def = *definition.def;
    if (!definition.unit->is_old &&
        has_comment(lines(module, def.first_line, def.line), "gerenuk: ignore")) {
      return true;
    }
  }
  return false;
}

bool Silence::is_reexport(const Definition& import) {
  if (import.unit->is_old) return false;
  const std::string_view text =
      lines(import.module(), import.def->first_line, import.def->last_line);
  const std::string_view name = program_.name(import.symbol);
  return has_comment(text, "noqa") || has_comment(text, "unused-import") ||
         text.find(concat(name, " as ", name)) != std::string_view::npos;
}

}  // namespace gk
