#include "link/resolver.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "link/standard_library.hpp"

namespace gk {
namespace {

constexpr std::size_t kTargetsPerChunk = 8192;
// Of imports that re-export one another. Past it a name is missing, which reaches its module.
constexpr std::size_t kMaxDepth = 200;

bool is_meaning(const Target& target) { return target.kind < Target::kViaSymbol; }

}  // namespace

Resolver::Resolver(const Program& program)
    : program_(program), stars_(program.modules().size()), answers_(program.symbols().size()) {}

Targets Resolver::keep(const std::vector<Target>& targets) {
  if (storage_.empty() || storage_.back().size() + targets.size() > storage_.back().capacity()) {
    storage_.emplace_back().reserve(std::max(kTargetsPerChunk, targets.size()));
  }
  std::vector<Target>& chunk = storage_.back();
  chunk.insert(chunk.end(), targets.begin(), targets.end());
  return Targets(chunk).last(targets.size());
}

Target Resolver::outside(std::string_view name, std::string_view rest) {
  const auto [id, is_new] = outside_ids_.insert(hash64(name), outside_.size());
  if (is_new) outside_.push_back(name);
  return {Target::kOutside, id, rest};
}

std::string Resolver::outside_name(const Target& target) const {
  std::string name(outside_[target.id]);
  if (!contains(name, ':')) name.insert(0, is_builtin(name) ? "builtins." : "?.");
  if (name.ends_with(':')) name.pop_back();
  std::ranges::replace(name, ':', '.');
  return target.rest.empty() ? name : concat(name, ".", target.rest);
}

Targets Resolver::resolve(const Definition& definition, const Use& use) {
  if (unit_ != definition.unit) {
    unit_ = definition.unit;
    first_string_ = string_starts_.find_or(mix(0, unit_->first_definition), [&] {
      by_string_.resize(by_string_.size() + unit_->facts.string_count(), kNone);
      return static_cast<std::uint32_t>(by_string_.size() - unit_->facts.string_count());
    });
  }
  const std::size_t slot = first_string_ + use.text;
  if (by_string_[slot] == kNone) {
    const std::string_view text = definition.text(use);
    const Targets answer = use.kind == UseKind::kImported
                               ? keep(resolve_import(definition.module(), text))
                               : resolve_global(definition.module(), text);
    by_string_[slot] = answers_.size();
    answers_.push_back(answer);
  }
  return answers_[by_string_[slot]];
}

std::optional<Target> Resolver::resolve_sibling(const Definition& definition,
                                                const Use& use) const {
  const bool is_in_body = use.has(Use::kHead) || definition.def->kind != DefKind::kFunction;
  if (definition.def->parent == kNone || use.kind != UseKind::kGlobal || !is_in_body)
    return std::nullopt;
  const auto [root, rest] = cut(definition.text(use), '.');
  const SymbolId id =
      program_.find_member(program_.symbol(definition.symbol).parent, program_.find_name(root));
  if (id == kNone) return std::nullopt;
  return Target{Target::kSymbol, id, rest};
}

Targets Resolver::resolve_global(ModuleId module, std::string_view dotted) {
  const auto [root, rest] = cut(dotted, '.');
  const Targets bound = lookup(module, root);
  const bool is_bound = std::ranges::any_of(bound, is_meaning);
  if (is_bound && rest.empty()) return bound;
  std::vector<Target> found;
  add_attributes(bound, rest, found);
  if (!is_bound) add(found, outside(root, rest));
  if (!is_bound && !is_builtin(root)) add(found, {Target::kMissing, module, dotted});
  return keep(found);
}

std::vector<Target> Resolver::resolve_import(ModuleId from, std::string_view text) {
  std::vector<Target> found;
  add_imported(from, text, found);
  return found;
}

Targets Resolver::resolve_binding(SymbolId binding) {
  return lookup(program_.symbol(binding).module, program_.name(binding));
}

std::vector<Target> Resolver::resolve_text(ModuleId from, std::string_view text) {
  std::vector<Target> found;
  // The module is the longest prefix that is one: the rest may be spelled with a dot or a colon.
  for (std::size_t end = std::min(text.find(':'), text.size());
       end != std::string_view::npos && end > 0; end = text.rfind('.', end - 1)) {
    for (const ModuleId module : find_modules(from, text.substr(0, end))) {
      const Target owner{Target::kModule, module};
      add(found, {Target::kViaModule, module});
      add_attributes({&owner, 1}, text.substr(std::min(end + 1, text.size())), found);
    }
    if (!found.empty()) break;
  }
  return found;
}

// A module's own scope.
Targets Resolver::lookup(ModuleId module, std::string_view name) {
  const NameId name_id = program_.find_name(name);
  const SymbolId own = program_.find_global(module, name_id);
  const Module& owner = program_.module(module);
  if (own == kNone && !owner.is_opaque && !has_stars(module)) return {};

  const auto add_answer = [&] {
    answers_.emplace_back();
    return static_cast<std::uint32_t>(answers_.size() - 1);
  };
  const std::uint32_t answer =
      own != kNone ? own : lookups_.find_or(pair_key(module, name_id), add_answer);
  if (answers_[answer].data() != nullptr) return answers_[answer];
  if (contains(open_, answer) || open_.size() > kMaxDepth) {
    // Whatever is worked out below the start of a cycle is incomplete, and must not be kept.
    lowest_cycle_ =
        std::min<std::size_t>(lowest_cycle_, std::ranges::find(open_, answer) - open_.begin());
    return {};
  }
  open_.push_back(answer);
  std::vector<Target> found;
  if (own != kNone) add_binding(own, found);
  if (owner.is_opaque) add(found, {Target::kSymbol, owner.self});
  if (has_stars(module)) add_starred(module, name_id, found);
  open_.pop_back();
  const Targets kept = keep(found);
  if (lowest_cycle_ >= open_.size()) {
    answers_[answer] = kept;
    lowest_cycle_ = SIZE_MAX;
  }
  return kept;
}

void Resolver::add_binding(SymbolId binding, std::vector<Target>& out) {
  const Symbol& symbol = program_.symbol(binding);
  const bool is_edited = program_.module(symbol.module).is_edited;
  for (const Definition& definition : program_.definitions(binding)) {
    if (definition.def->kind != DefKind::kImport) {
      add(out, {Target::kSymbol, binding});
      continue;
    }
    if (is_edited || definition.def->guard != kNone) add(out, {Target::kViaSymbol, binding});
    add_imported(symbol.module, definition.text(definition.uses().front()), out);
  }
  for (ModuleId id = symbol.submodule; id != kNone; id = program_.module(id).twin) {
    add(out, {Target::kModule, id});
    if (program_.module(id).is_edited) add(out, {Target::kViaModule, id});
  }
}

void Resolver::add_imported(ModuleId from, std::string_view text, std::vector<Target>& out) {
  const auto [dotted, names] = cut(text, ':');
  const std::size_t before = out.size();
  const std::vector<ModuleId> modules = find_modules(from, dotted);
  for (const ModuleId module : modules) {
    const Target owner{Target::kModule, module};
    if (program_.module(module).is_edited) add(out, {Target::kViaModule, module});
    add_attributes({&owner, 1}, names, out);
  }
  // A plain folder, or a file that is new, may only share its name with something installed.
  const bool is_found =
      std::ranges::any_of(Targets(out).subspan(before), [&](const Target& target) {
        return target.kind == Target::kSymbol ||
               (target.kind == Target::kModule && program_.module(target.id).has_file());
      });
  const bool is_repeat = out.size() == before && !modules.empty();
  if (!is_found && !is_repeat && !is_in_cycle()) add(out, outside(text, {}));
}

void Resolver::add_attributes(Targets owners, std::string_view dotted, std::vector<Target>& out) {
  const auto [name, rest] = cut(dotted, '.');
  for (const Target& owner : owners) {
    if (!is_meaning(owner) || dotted.empty()) {
      add(out, owner);
    } else if (owner.kind != Target::kModule) {
      // An import of a missing name, or of an attribute, has attributes of its own already.
      if (!owner.rest.empty() && owner.kind != Target::kOutside) add(out, owner);
      add(out, {owner.kind, owner.id, dotted});
    } else {
      const Targets bound = lookup(owner.id, name);
      add_attributes(bound, rest, out);
      if (std::ranges::any_of(bound, is_meaning) || is_in_cycle()) continue;
      add(out, {Target::kMissing, owner.id, dotted});
      add_lazy_names(owner.id, dotted, out);
    }
  }
}

// A package's __getattr__ may serve any name that a module below it defines.
void Resolver::add_lazy_names(ModuleId package, std::string_view dotted, std::vector<Target>& out) {
  const Targets hook = lookup(package, "__getattr__");
  if (hook.empty()) return;
  for (const Target& target : hook) add(out, target);
  const auto [name, rest] = cut(dotted, '.');
  const NameId name_id = program_.find_name(name);
  // One that only names what it serves, or only raises, needs no guessing.
  const auto computes = [&](const Target& target) {
    if (target.kind != Target::kSymbol) return target.kind == Target::kOutside;
    for (const Definition& definition : program_.definitions(target.id)) {
      if (definition.def->kind != DefKind::kFunction ||
          std::ranges::any_of(definition.uses(),
                              [&](const Use& use) {
                                return use.is_reference() && use.has(Use::kCalled) &&
                                       !is_builtin(definition.text(use)) &&
                                       !definition.text(use).starts_with("warn");
                              }) ||
          std::ranges::any_of(definition.uses(), [](const Use& use) {
            return use.has(Use::kModuleName) || use.is(Power::kImportsAnything);
          })) {
        return true;
      }
    }
    return false;
  };
  if (name_id == kNone || !program_.module(package).is_package ||
      std::ranges::none_of(hook, computes))
    return;
  for (const SymbolId id : program_.globals_named(name_id)) {
    const Module& module = program_.module(program_.symbol(id).module);
    if (!program_.symbol(id).is(DefKind::kImport) && !module.is_test_code &&
        is_within(module.path, program_.module(package).folder)) {
      add_attributes(resolve_binding(id), rest, out);
    }
  }
}

}  // namespace gk
