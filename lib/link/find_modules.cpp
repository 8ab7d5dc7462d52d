// From a dotted module name to files. We cannot know sys.path, so any folder that is not a package
// may be on it; those that certainly are come first.
#include "base/text.hpp"
#include "link/resolver.hpp"
#include "link/standard_library.hpp"

namespace gk {

void Resolver::add_submodules(ModuleId package, std::string_view name,
                              std::vector<ModuleId>& out) const {
  const SymbolId binding = program_.find_global(package, program_.find_name(name));
  if (binding == kNone) return;
  for (ModuleId id = program_.symbol(binding).submodule; id != kNone;
       id = program_.module(id).twin) {
    out.push_back(id);
  }
}

std::vector<ModuleId> Resolver::top_level(ModuleId from, std::string_view name) const {
  enum Likelihood : std::uint8_t { kInsidePackage, kPossible, kOnThePath };
  const std::string_view importer = program_.module(from).folder;
  std::vector<ModuleId> best;
  Likelihood level = is_standard(name) ? kOnThePath : kInsidePackage;
  for (const ModuleId id : program_.modules_named(name)) {
    const Module& module = program_.module(id);
    const Module& parent = program_.module(module.parent);
    Likelihood own = module.is_in_package ? kInsidePackage : kPossible;
    if (program_.layout().is_import_root(parent.folder) ||
        (own == kPossible && is_within(importer, parent.folder))) {
      own = kOnThePath;
    }
    // A plain folder loses to any module, the standard library's included.
    if (!module.has_file() && (own == kInsidePackage || is_standard(name))) continue;
    // pkg/formats/yaml.py is not what the rest of pkg means by `import yaml`.
    if (own == kInsidePackage && !program_.module(from).is_test_code &&
        (program_.layout().is_package(importer) ||
         (program_.module(from).is_in_package && parent.folder != importer))) {
      continue;
    }
    if (own > level && module.has_file()) {
      std::erase_if(best, [&](ModuleId other) { return program_.module(other).has_file(); });
      level = own;
    }
    if (own >= level) best.push_back(id);
  }
  return best;
}

std::vector<ModuleId> Resolver::find_modules(ModuleId from, std::string_view dotted) const {
  std::vector<ModuleId> found;
  if (dotted.starts_with('.')) {
    const Module& importer = program_.module(from);
    ModuleId package = importer.is_package ? from : importer.parent;
    for (dotted.remove_prefix(1); dotted.starts_with('.') && package != kNone;
         dotted.remove_prefix(1)) {
      package = program_.module(package).parent;
    }
    if (package != kNone) found.push_back(package);
  } else {
    const auto [first, rest] = cut(dotted, '.');
    found = top_level(from, first);
    dotted = rest;
  }
  for (auto part = cut(dotted, '.'); !part.first.empty() && !found.empty();
       part = cut(part.second, '.')) {
    std::vector<ModuleId> below;
    for (const ModuleId package : found) add_submodules(package, part.first, below);
    found = std::move(below);
  }
  return found;
}

std::vector<ModuleId> Resolver::loaded_by(ModuleId from, std::string_view text) const {
  auto [dotted, name] = cut(text, ':');
  std::vector<ModuleId> found = find_modules(from, dotted);
  for (std::size_t i = 0, count = found.size(); i < count && !name.empty(); ++i) {
    add_submodules(found[i], name, found);
  }
  // `import pkg.compiled` still runs pkg/__init__.py.
  while (found.empty() && contains(dotted, '.') && !dotted.ends_with('.')) {
    const std::string_view above = without_last_part(dotted, '.');
    dotted = above.find_first_not_of('.') == std::string_view::npos
                 ? dotted.substr(0, above.size() + 1)
                 : above;
    found = find_modules(from, dotted);
  }
  return found;
}

}  // namespace gk
