// A string may be an attribute's name, a module, a symbol's path, a command, a fixture or a file.
#include <algorithm>

#include "base/text.hpp"
#include "facts/names.hpp"
#include "rules/name_pattern.hpp"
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

// INSTALLED_APPS = ["shop"]
bool is_listed_in_setting(const Mention& mention) {
  return mention.definition != nullptr && has(mention, Use::kSetting) &&
         !has(mention, Use::kArgument) && mention.definition->def->has(Def::kContainer);
}

// class ShopConfig(AppConfig): name = "shop"
bool is_constant_for_outside_base(const Wiring& wiring, const Mention& mention) {
  if (mention.definition == nullptr) return false;
  const Def& def = *mention.definition->def;
  if (def.parent == kNone || !def.has(Def::kConstant)) return false;
  const SymbolId owner = wiring.program.symbol(mention.definition->symbol).parent;
  return !wiring.hierarchy.info(owner).outside_bases.empty();
}

// One word is a module only in the right setting: most are keys and labels.
void wire_module_word(Wiring& wiring, FileNodes& files, const Mention& mention) {
  const Program& program = wiring.program;
  if (program.modules_named(mention.text).at == kNone || is_dunder(mention.text)) return;
  const Module& own = program.module(mention.module);
  for (const ModuleId id : wiring.resolver.find_modules(mention.module, mention.text)) {
    const Module& module = program.module(id);
    const bool is_top_level = !module.is_in_package;
    const bool is_own = module.is_package && is_within(own.path, module.folder);
    // resources.files("shop")
    const bool is_anchor =
        has(mention, Use::kPath) && has(mention, Use::kFirst) && module.has_file();
    const bool fits_setting = is_anchor || is_listed_in_setting(mention) ||
                              (is_own && is_constant_for_outside_base(wiring, mention));
    if (has(mention, Use::kModuleName) || (is_top_level && fits_setting)) {
      wire_found(wiring, files, mention, {{Target::kViaModule, id}, {Target::kModule, id}});
    }
    const bool is_out_of_reach = module.is_test_file || (module.is_test_code && !own.is_test_code);
    if (!is_top_level || is_own || !module.has_file() || is_out_of_reach) continue;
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
  if (mention.definition == nullptr) {
    return contains(mention.text, '-') || has_substring(mention.text, "bin/");
  }
  const auto spawns = [](const Use& use) { return use.is(Power::kStartsProcess); };
  if (std::ranges::any_of(mention.definition->outline_uses(), spawns)) return true;
  const Def& def = *mention.definition->def;
  const bool is_constant = def.kind == DefKind::kVariable && def.has(Def::kConstant);
  return program.module(mention.module).is_test_code &&
         (has(mention, Use::kFirst | Use::kPath) || is_constant);
}

// The name of a command or a plugin, or of a group of them.
void wire_entry_point_word(Wiring& wiring, const Mention& mention) {
  const std::string_view name = base_name(mention.text);
  const NodeId word = wiring.find_extra(key_of(Extra::kWord, hash64(name)));
  if (word == kNoNode) return;
  const bool is_group = contains(name, '.') || mention.text == "console_scripts";
  if (is_group || may_be_command(wiring.program, mention)) {
    wiring.edge(mention.site, word, Rule::kEntryPoint);
  }
}

void wire_attribute_names(Wiring& wiring, const Mention& mention) {
  const Program& program = wiring.program;
  const std::string_view text = mention.text;
  // A command's word may be split off, or put in lower case, on its way to getattr.
  if (has(mention, Use::kInPhrase) || is_upper(text[0])) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), to_lower);
    if (const NameId name = program.find_name(lower); name != kNone) {
      wiring.gate(mention.site, wiring.power(Power::kReadsNamedAttribute), wiring.mention(name),
                  Rule::kString);
    }
  }
  // The key that a function is registered under is no use of that key.
  const bool is_label = mention.definition != nullptr &&
                        mention.definition->def->kind == DefKind::kFunction &&
                        has(mention, Use::kHead) && !program.module(mention.module).is_test_code;
  if (has(mention, Use::kSearched) || (is_label && is_identifier(text))) {
    const NameId name = program.find_name(text);
    if (name != kNone) wiring.edge(mention.site, wiring.mention(name), Rule::kString);
  } else if (!has(mention, Use::kInPhrase | Use::kPath | Use::kModuleName)) {
    wiring.edges_to_names(mention.site, last_part(text, ':'), Rule::kString);
  }
}

// "shop.cart.Cart" and "shop.cli:main"
void wire_dotted_path(Wiring& wiring, FileNodes& files, const Mention& mention) {
  const bool is_import = has(mention, Use::kModuleName);
  const bool is_relative_in_data = mention.text.starts_with('.') && mention.definition == nullptr;
  if (is_relative_in_data && !is_import) return;
  const std::vector<Target> targets = wiring.resolver.resolve_text(mention.module, mention.text);
  // "shop.db" is a file or a key, unless shop has a `db`.
  const bool is_found = std::ranges::any_of(targets, [](const Target& target) {
    return target.kind != Target::kMissing && target.kind != Target::kViaModule;
  });
  if (is_found || is_import) wire_found(wiring, files, mention, targets);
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

void wire_matching_module(Wiring& wiring, Site from, ModuleId id) {
  if (wiring.program.module(id).is_test_file) return;
  wiring.edge(from, wiring.module(id, Aspect::kTree), Rule::kString);
}

// import_module(f"{package}.models")
void wire_module_tail(Wiring& wiring, const Mention& mention) {
  if (!has(mention, Use::kModuleName) || std::ranges::none_of(mention.text, is_name_part)) return;
  const Program& program = wiring.program;
  const std::string glob = concat("*", mention.text);
  // Naming a module is slow, and its path must hold any word of the pattern too.
  const auto start = std::ranges::find_if(mention.text, is_name_part);
  const std::string_view word(start, std::find_if_not(start, mention.text.end(), is_name_part));
  for (ModuleId id = 0; id < program.modules().size(); ++id) {
    const Module& module = program.module(id);
    if (module.has_file() && has_substring(module.path, word) &&
        glob_match(glob, concat(".", program.module_name(id)))) {
      wire_matching_module(wiring, mention.site, id);
    }
  }
}

// f"shop.backends.{name}"
void wire_module_pattern(Wiring& wiring, const Mention& mention) {
  const Program& program = wiring.program;
  const std::string_view package = without_last_part(cut(mention.text, '*').first, '.');
  if (package.empty()) return wire_module_tail(wiring, mention);
  const std::string_view below = mention.text.substr(package.size() + 1);
  const std::string_view child = below.substr(0, below.find_first_of(".:"));
  for (const ModuleId owner : wiring.resolver.find_modules(mention.module, package)) {
    for (const SymbolId global : program.globals(owner)) {
      const Symbol& symbol = program.symbol(global);
      const std::string_view name = program.name(global);
      if (!glob_match(child, name) || !is_identifier(name)) continue;
      for (ModuleId id = symbol.submodule; id != kNone; id = program.module(id).twin) {
        wire_matching_module(wiring, mention.site, id);
      }
      if (symbol.kinds != 0 && !has(mention, Use::kModuleName)) {
        wire_targets(wiring, mention.site, wiring.resolver.resolve_binding(global), 0,
                     Rule::kString);
      }
    }
  }
}

void wire_name_pattern(Wiring& wiring, const Mention& mention) {
  const std::uint64_t key = key_of(Extra::kNamePattern, hash64(mention.text));
  const bool is_new = wiring.find_extra(key) == kNoNode;
  const NodeId matches = wiring.extra(key);
  wiring.edge(mention.site, matches, Rule::kReflection);
  if (!is_new) return;
  for_each_name_fitting(wiring.program, mention.text,
                        [&](NameId id) { wiring.edge({matches}, wiring.name(id), Rule::kPart); });
}

}  // namespace

void wire_string(Wiring& wiring, FileNodes& files, const Mention& mention) {
  if (has(mention, Use::kEnvironmentName)) return;
  if (has(mention, Use::kFixtureName)) return wire_fixture_name(wiring, mention);
  wire_path(wiring, files, mention);
  wire_entry_point_word(wiring, mention);
  if (!is_dotted_name(mention.text)) return;
  wire_attribute_names(wiring, mention);
  if (mention.module == kNone) return;
  if (is_identifier(mention.text)) return wire_module_word(wiring, files, mention);
  wire_dotted_path(wiring, files, mention);
}

void wire_pattern(Wiring& wiring, FileNodes& files, const Mention& mention) {
  const std::string text = with_own_names(wiring.program, mention);
  const Mention spelled{mention.site, text, mention.flags, mention.module, mention.definition};
  if (!contains(text, '*')) return wire_string(wiring, files, spelled);
  if (has(mention, Use::kFixtureName)) {
    return wiring.edge(mention.site, wiring.power(Power::kRequestsAnyFixture), Rule::kFixture);
  }
  // A name with a fixed part, such as f"visit_{kind}", may be looked up far from where it is made.
  if (is_name_pattern(text) && (has(mention, Use::kAttributeName) || has_affix(text))) {
    wire_name_pattern(wiring, spelled);
  }
  if (is_dotted_pattern(text)) wire_module_pattern(wiring, spelled);
  if (!has(mention, Use::kModuleName | Use::kAttributeName)) wire_glob(wiring, files, spelled);
}

}  // namespace gk
