// A string may be an attribute's name, a module, a symbol's path, a command, a fixture or a file.
#include <algorithm>

#include "base/text.hpp"
#include "config/packaging.hpp"
#include "facts/names.hpp"
#include "rules/rules.hpp"

namespace gk {
namespace {

bool has(const Mention& mention, std::uint32_t flags) { return (mention.flags & flags) != 0; }

void wire_found(Wiring& wiring, FileNodes& files, const Mention& mention,
                const std::vector<Target>& targets) {
  const Program& program = wiring.program;
  for (const Target& target : targets) {
    if (target.kind != Target::kModule) {
      // Outside code builds a class that a setting names; mock.patch only replaces one.
      wire_targets(wiring, mention.site, {&target, 1},
                   has(mention, Use::kFirst) ? 0U : Use::kReflected, Rule::kString);
      if (target.kind == Target::kViaModule)
        wiring.edge(mention.site, wiring.module(target.id, Aspect::kLazy), Rule::kString);
      continue;
    }
    const Module& module = program.module(target.id);
    if (has(mention, Use::kPath)) {
      wiring.edge(mention.site, files.use(files.find(module.folder), Access::kNamed), Rule::kFile);
      continue;
    }
    // An import gives the module. Outside code that is given a package may search all of it.
    const bool is_import = has(mention, Use::kModuleName) && !has(mention, Use::kSetting);
    wiring.edge(mention.site, wiring.module(target.id, is_import ? Aspect::kWhole : Aspect::kTree),
                Rule::kString);
    const ModuleId main = program.find_module(join_path(module.folder, "__main__.py"));
    if (is_import && module.is_package && main != kNone)
      wiring.edge(mention.site, wiring.module(main, Aspect::kWhole), Rule::kString);
  }
}

// One word is a module only in the right setting: most are keys and labels.
void wire_module_word(Wiring& wiring, FileNodes& files, const Mention& mention) {
  const Program& program = wiring.program;
  if (program.modules_named(mention.text).at == kNone || is_dunder(mention.text)) return;
  const Module& own = program.module(mention.module);
  const Def* def = mention.definition != nullptr ? mention.definition->def : nullptr;
  for (const ModuleId id : wiring.resolver.find_modules(mention.module, mention.text)) {
    const Module& module = program.module(id);
    const bool is_top_level = !module.is_in_package;
    const bool is_own = module.is_package && is_within(own.path, module.folder);
    const bool is_listed = def != nullptr && has(mention, Use::kSetting) &&
                           def->has(Def::kContainer) && !has(mention, Use::kArgument);
    // class ShopConfig(AppConfig): name = "shop"
    const bool names_own_package =
        is_own && def != nullptr && def->parent != kNone && def->has(Def::kConstant) &&
        !wiring.hierarchy.info(program.symbol(mention.definition->symbol).parent)
             .outside_bases.empty();
    if (has(mention, Use::kModuleName) ||
        (is_top_level &&
         (is_listed || names_own_package ||
          (has(mention, Use::kPath) && has(mention, Use::kFirst) && module.has_file())))) {
      wire_found(wiring, files, mention, {{Target::kViaModule, id}, {Target::kModule, id}});
    }
    if (!is_top_level || is_own || !module.has_file() ||
        (module.is_test_code && !own.is_test_code) || module.is_test_file)
      continue;
    if (wiring.imports.is_orphan(id) && !has(mention, Use::kInPhrase)) {
      wiring.edge(mention.site, wiring.module(id, Aspect::kTree), Rule::kString);
    } else if (!module.is_package || !own.is_test_code) {
      wiring.gate(mention.site, wiring.power(Power::kImportsAnything),
                  wiring.module(id, Aspect::kWhole), Rule::kString);
    }
  }
}

// A project's name is a key and a label all over its code, and only now and then its command.
bool may_be_command(const Program& program, const Mention& mention) {
  if (mention.definition == nullptr)
    return contains(mention.text, '-') || mention.text.find("bin/") != std::string_view::npos;
  const bool spawns = std::ranges::any_of(
      mention.definition->uses(), [](const Use& use) { return use.is(Power::kStartsProcess); });
  const bool is_kept = mention.definition->def->kind == DefKind::kVariable;
  return has(mention, Use::kFirst | Use::kPath)
             ? spawns || program.module(mention.module).is_test_code
             : spawns || (is_kept && program.module(mention.module).is_test_code &&
                          mention.definition->def->has(Def::kConstant));
}

void wire_fixture_name(Wiring& wiring, const Mention& mention) {
  wiring.edge(mention.site, wiring.extra(key_of(Extra::kFixtureName, hash64(mention.text))),
              Rule::kFixture);
}

// Spells out __name__ and __package__.
std::string with_own_names(const Program& program, const Mention& mention) {
  std::string text;
  const Module& module = program.module(mention.module);
  for (const char c : mention.text) {
    if (c != kOwnModuleMark && c != kOwnPackageMark) {
      text += c;
    } else {
      const bool is_self = c == kOwnModuleMark || module.is_package;
      text += program.module_name(is_self ? mention.module : module.parent);
    }
  }
  return text;
}

void wire_module_pattern(Wiring& wiring, const Mention& mention, std::string_view pattern) {
  const Program& program = wiring.program;
  const std::string_view package = without_last_part(pattern.substr(0, pattern.find('*')), '.');
  const auto reach = [&](ModuleId id) {
    if (!program.module(id).is_test_file)
      wiring.edge(mention.site, wiring.module(id, Aspect::kTree), Rule::kString);
  };
  if (package.empty() && has(mention, Use::kModuleName)) {
    const std::string glob = concat("*", pattern);
    for (ModuleId id = 0; id < program.modules().size(); ++id) {
      if (program.module(id).has_file() && glob_match(glob, concat(".", program.module_name(id))) &&
          std::ranges::any_of(pattern, is_name_part)) {
        reach(id);
      }
    }
  }
  if (package.empty()) return;
  const std::string_view child = cut(cut(pattern.substr(package.size() + 1), '.').first, ':').first;
  for (const ModuleId owner : wiring.resolver.find_modules(mention.module, package)) {
    for (const SymbolId global : program.globals(owner)) {
      if (!glob_match(child, program.name(global)) || !is_identifier(program.name(global)))
        continue;
      for (ModuleId id = program.symbol(global).submodule; id != kNone;
           id = program.module(id).twin)
        reach(id);
      if (program.symbol(global).kinds != 0 && !has(mention, Use::kModuleName)) {
        wire_targets(wiring, mention.site, wiring.resolver.resolve_binding(global), 0,
                     Rule::kString);
      }
    }
  }
}

void wire_name_pattern(Wiring& wiring, const Mention& mention) {
  const std::string_view pattern = mention.text;
  const std::uint64_t key = key_of(Extra::kNamePattern, hash64(pattern));
  const bool is_new = wiring.find_extra(key) == kNoNode;
  wiring.edge(mention.site, wiring.extra(key), Rule::kReflection);
  if (!is_new) return;
  const std::string_view prefix = cut(pattern, '*').first;
  const std::string_view suffix = last_part(pattern, '*');
  const auto& names = wiring.program.names();
  for (NameId id = 0; id < names.size(); ++id) {
    if (names[id].starts_with(prefix) && names[id].ends_with(suffix) &&
        glob_match(pattern, names[id])) {
      wiring.edge({wiring.extra(key)}, wiring.name(id), Rule::kPart);
    }
  }
}

}  // namespace

void wire_string(Wiring& wiring, FileNodes& files, const Mention& mention) {
  const std::string_view text = mention.text;
  if (has(mention, Use::kEnvironmentName)) return;
  if (has(mention, Use::kFixtureName)) return wire_fixture_name(wiring, mention);
  wire_path(wiring, files, mention);
  if (const NodeId word = wiring.find_extra(key_of(Extra::kWord, hash64(base_name(text))));
      word != kNoNode) {
    if (may_be_command(wiring.program, mention) || contains(base_name(text), '.') ||
        text == "console_scripts")
      wiring.edge(mention.site, word, Rule::kEntryPoint);
  }
  if (!is_dotted_name(text)) return;
  // A command's word may be split off, or put in lower case, on its way to getattr.
  if (has(mention, Use::kInPhrase) || is_upper(text[0])) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](char c) {
      return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
    });
    const NameId name = wiring.program.find_name(lower);
    if (name != kNone)
      wiring.gate(mention.site, wiring.power(Power::kReadsNamedAttribute), wiring.mention(name),
                  Rule::kString);
  }
  // The key that a function is registered under is no use of that key.
  const bool is_label =
      mention.definition != nullptr && mention.definition->def->kind == DefKind::kFunction &&
      has(mention, Use::kHead) && !wiring.program.module(mention.module).is_test_code;
  if (has(mention, Use::kSearched) || (is_label && is_identifier(text))) {
    const NameId name = wiring.program.find_name(text);
    if (name != kNone) wiring.edge(mention.site, wiring.mention(name), Rule::kString);
  } else if (!has(mention, Use::kInPhrase | Use::kPath | Use::kModuleName)) {
    wiring.edges_to_names(mention.site, last_part(text, ':'), Rule::kString);
  }
  if (mention.module == kNone) return;
  if (is_identifier(text)) return wire_module_word(wiring, files, mention);
  if (text.starts_with('.') && !has(mention, Use::kModuleName) && mention.definition == nullptr)
    return;
  const std::vector<Target> targets = wiring.resolver.resolve_text(mention.module, text);
  // "shop.db" is a file or a key, unless shop has a `db`.
  const bool is_found = std::ranges::any_of(targets, [](const Target& target) {
    return target.kind == Target::kSymbol || target.kind == Target::kModule ||
           target.kind == Target::kViaSymbol || target.kind == Target::kOutside;
  });
  if (is_found || has(mention, Use::kModuleName)) wire_found(wiring, files, mention, targets);
}

void wire_pattern(Wiring& wiring, FileNodes& files, const Mention& mention) {
  const std::string text = with_own_names(wiring.program, mention);
  const Mention spelled{mention.site, text, mention.flags, mention.module, mention.definition};
  if (!contains(text, '*')) return wire_string(wiring, files, spelled);
  if (has(mention, Use::kFixtureName))
    return wiring.edge(mention.site, wiring.power(Power::kRequestsAnyFixture), Rule::kFixture);
  const auto is_name = [](char c) { return is_name_part(c) || c == '*'; };
  // A name with a fixed part, such as f"visit_{kind}", may be looked up far from where it is made.
  const bool is_affix =
      text.find("_*") != std::string::npos || text.find("*_") != std::string::npos;
  if (std::ranges::all_of(text, is_name) && (has(mention, Use::kAttributeName) || is_affix))
    wire_name_pattern(wiring, spelled);
  if (std::ranges::all_of(text, [&](char c) { return is_name(c) || c == '.' || c == ':'; }))
    wire_module_pattern(wiring, spelled, text);
  if (!has(mention, Use::kModuleName | Use::kAttributeName)) wire_glob(wiring, files, spelled);
}

std::vector<EntryPoint> wire_entry_points(Wiring& wiring) {
  std::vector<EntryPoint> all;
  for (const SnapshotFile& file : wiring.workspace.snapshot().files()) {
    const std::string_view name = base_name(file.path);
    if ((name != "pyproject.toml" && name != "setup.cfg") || wiring.program.modules().empty())
      continue;
    for (EntryPoint& entry :
         entry_points(file.path, wiring.workspace.read(file.path).value_or(""))) {
      const Site start{wiring.graph.add_nodes(1)};
      wire_targets(wiring, start, wiring.resolver.resolve_text(0, entry.target), Use::kReflected,
                   Rule::kEntryPoint);
      for (const ModuleId id : wiring.resolver.find_modules(0, cut(entry.target, ':').first)) {
        wiring.edge(start, wiring.module(id, Aspect::kLazy), Rule::kEntryPoint);
      }
      const bool is_command = entry.group == "console_scripts";
      wiring.gate({wiring.extra(key_of(Extra::kWord, hash64(entry.name)))},
                  is_command ? wiring.power(Power::kStartsProcess) : kNoNode, start.node,
                  Rule::kPart);
      wiring.edge({wiring.extra(key_of(Extra::kWord, hash64(entry.group)))}, start.node,
                  Rule::kPart);
      all.push_back(std::move(entry));
    }
  }
  return all;
}

}  // namespace gk
