#include "audit/silence.hpp"

#include "base/line_ends.hpp"
#include "base/text.hpp"

namespace gk {
namespace {

constexpr std::string_view kMarker = "gerenuk: ignore";

bool has_comment(std::string_view lines, std::string_view words) {
  return std::ranges::any_of(split(lines, '\n'), [&](std::string_view line) {
    return has_substring(cut(line, '#').second, words);
  });
}

}  // namespace

const Silence::File& Silence::file(ModuleId module) {
  const auto [entry, is_new] = files_.try_emplace(module);
  File& found = entry->second;
  if (is_new) {
    found.text = with_plain_line_ends(workspace_.read(program_.module(module).path).value_or(""));
    found.has_marker = has_substring(found.text, kMarker);
  }
  return found;
}

bool Silence::covers(SymbolId id) {
  const ModuleId module = program_.symbol(id).module;
  for (const std::string& glob : workspace_.settings().audit_ignore) {
    if (glob_match(glob, program_.full_name(id)) || glob_match(glob, program_.qualname(id)) ||
        setting_matches(glob, workspace_.to_record_path(program_.module(module).path))) {
      return true;
    }
  }
  const File& source = file(module);
  if (!source.has_marker) return false;
  for (const Definition& definition : program_.definitions(id)) {
    if (definition.unit->is_old) continue;
    const Def& def = *definition.def;
    if (has_comment(lines_of(source.text, def.first_line, def.line), kMarker)) return true;
  }
  return false;
}

bool Silence::is_reexport(const Definition& import) {
  if (import.unit->is_old) return false;
  const std::string_view text =
      lines_of(file(import.module()).text, import.def->first_line, import.def->last_line);
  const std::string_view name = program_.name(import.symbol);
  return has_comment(text, "noqa") || has_comment(text, "unused-import") ||
         has_substring(text, concat(name, " as ", name));
}

}  // namespace gk
