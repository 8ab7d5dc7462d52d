#include "diagram/import_map.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "base/error.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "rules/rules.hpp"

namespace gk {
namespace {

ImportKind kind_of(const Def& def, const Use& use) {
  if (def.has(Def::kTypingOnly)) return ImportKind::kTyping;
  if (!use.has(Use::kHead)) return ImportKind::kLocal;
  return def.guard != kNone || def.has(Def::kMainOnly) ? ImportKind::kConditional
                                                       : ImportKind::kTop;
}

std::vector<MapNode> list_nodes(const Wiring& wiring) {
  const Program& program = wiring.program;
  std::vector<MapNode> nodes;
  std::map<std::string, std::size_t> bearers;
  for (ModuleId id = 0; id < program.modules().size(); ++id) {
    const Module& module = program.module(id);
    if (!module.exists) continue;
    nodes.push_back({id, program.module_name(id), wiring.workspace.to_record_path(module.path),
                     module.is_test_code});
    ++bearers[nodes.back().name];
  }
  for (MapNode& node : nodes) {
    if (node.name.empty() || bearers[node.name] > 1) node.name = node.file;
  }
  std::sort(nodes.begin(), nodes.end(),
            [](const MapNode& left, const MapNode& right) { return left.name < right.name; });
  return nodes;
}

// `from package import module` is an import of the module, not of the package.
std::vector<ModuleId> imported_by(const Wiring& wiring, const Definition& definition,
                                  const Use& use) {
  std::vector<ModuleId> modules =
      wiring.resolver.loaded_by(definition.module(), definition.text(use));
  std::vector<ModuleId> packages;
  for (const ModuleId id : modules) packages.push_back(wiring.program.module(id).parent);
  std::erase_if(modules, [&](ModuleId id) { return contains(packages, id); });
  return modules;
}

// By node: the fewest arrows that lead to it from the focus, each entered at `near`.
std::vector<std::size_t> distances(const ImportMap& map, std::size_t limit,
                                   std::uint32_t Arrow::*near, std::uint32_t Arrow::*far) {
  std::vector<std::size_t> found;
  for (const MapNode& node : map.nodes) found.push_back(node.is_focus ? 0 : SIZE_MAX);
  bool grew = true;
  for (std::size_t step = 0; step < limit && std::exchange(grew, false); ++step) {
    for (const Arrow& arrow : map.arrows) {
      if (found[arrow.*near] != step || found[arrow.*far] != SIZE_MAX) continue;
      found[arrow.*far] = step + 1;
      grew = true;
    }
  }
  return found;
}

}  // namespace

std::string_view name_of(ImportKind kind) {
  constexpr std::array<std::string_view, 4> kNames{"top", "conditional", "local", "typing"};
  return kNames.at(static_cast<std::size_t>(kind));
}

ImportMap ImportMap::of(const Wiring& wiring) {
  ImportMap map{list_nodes(wiring)};
  std::vector<std::uint32_t> places(wiring.program.modules().size(), kNone);
  for (std::uint32_t i = 0; i < map.nodes.size(); ++i) places[map.nodes[i].module] = i;
  for (const Definition& definition : wiring.program.definitions()) {
    if (definition.def->kind == DefKind::kDoctest) continue;
    for (const Use& use : definition.uses()) {
      if (use.kind != UseKind::kLoad || use.has(Use::kInString)) continue;
      for (const ModuleId id : imported_by(wiring, definition, use)) {
        if (places[id] == kNone) continue;
        map.arrows.push_back(
            {places[definition.module()], places[id], kind_of(*definition.def, use), use.line});
      }
    }
  }
  map.merge_arrows();
  return map;
}

void ImportMap::merge_arrows() {
  std::erase_if(arrows, [](const Arrow& arrow) { return arrow.from == arrow.to; });
  std::sort(arrows.begin(), arrows.end(), [](const Arrow& left, const Arrow& right) {
    return std::tie(left.from, left.to, left.kind, left.line) <
           std::tie(right.from, right.to, right.kind, right.line);
  });
  const auto are_parallel = [](const Arrow& left, const Arrow& right) {
    return left.from == right.from && left.to == right.to;
  };
  arrows.erase(std::unique(arrows.begin(), arrows.end(), are_parallel), arrows.end());
}

void ImportMap::keep_nodes(const std::function<bool(std::uint32_t)>& wanted) {
  std::vector<std::uint32_t> places(nodes.size(), kNone);
  std::vector<MapNode> kept;
  for (std::uint32_t i = 0; i < nodes.size(); ++i) {
    if (!wanted(i)) continue;
    places[i] = kept.size();
    kept.push_back(nodes[i]);
  }
  nodes = std::move(kept);
  for (Arrow& arrow : arrows) {
    arrow.from = places[arrow.from];
    arrow.to = places[arrow.to];
  }
  std::erase_if(arrows,
                [](const Arrow& arrow) { return arrow.from == kNone || arrow.to == kNone; });
}

void ImportMap::keep_around_focus(std::size_t distance) {
  const auto below = distances(*this, distance, &Arrow::from, &Arrow::to);
  const auto above = distances(*this, distance, &Arrow::to, &Arrow::from);
  std::erase_if(arrows, [&](const Arrow& arrow) {
    const bool is_inner = nodes[arrow.from].is_focus && nodes[arrow.to].is_focus;
    return !is_inner && below[arrow.from] >= distance && above[arrow.to] >= distance;
  });
  keep_nodes([&](std::uint32_t i) { return std::min(below[i], above[i]) <= distance; });
}

std::vector<ModuleId> find_focus(const Wiring& wiring, std::string_view word) {
  std::vector<ModuleId> found =
      modules_called(wiring, resolve_path(wiring.workspace.location().cwd, word));
  if (found.empty()) found = modules_called(wiring, word);
  if (!found.empty()) return found;
  std::vector<std::string> names;
  for (MapNode& node : list_nodes(wiring))
    names.push_back(std::move(word.ends_with(".py") ? node.file : node.name));
  const std::string guess = did_you_mean(word, {names.begin(), names.end()});
  throw Error(concat("the project has no module '", word, "'"),
              guess.empty() ? "write its dotted name or its path" : guess);
}

bool is_inside(const Program& program, ModuleId module, const std::vector<ModuleId>& packages) {
  while (module != kNone && !contains(packages, module)) module = program.module(module).parent;
  return module != kNone;
}

}  // namespace gk
