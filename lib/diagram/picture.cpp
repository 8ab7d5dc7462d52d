#include "diagram/picture.hpp"

#include <algorithm>

#include "base/phrases.hpp"
#include "diagram/cycles.hpp"
#include "diagram/fold.hpp"

namespace gk {
namespace {

// Returns how many were dropped.
template <class Unwanted>
std::size_t drop_nodes(ImportMap& map, const Unwanted& unwanted) {
  const std::size_t before = map.nodes.size();
  map.keep_nodes([&](std::uint32_t i) { return !unwanted(i); });
  return before - map.nodes.size();
}

std::size_t drop_tests(ImportMap& map) {
  const bool is_about_tests = std::ranges::none_of(
      map.nodes, [](const MapNode& node) { return node.is_focus && !node.is_test; });
  return drop_nodes(map, [&](std::uint32_t i) {
    return map.nodes[i].is_test && !(is_about_tests && map.nodes[i].is_focus);
  });
}

// Examples, tools and documentation: outside any package, and imported by nothing.
std::size_t drop_scripts(ImportMap& map, const Program& program) {
  std::vector<bool> is_needed;
  for (const MapNode& node : map.nodes) {
    const Module& module = program.module(node.module);
    is_needed.push_back(node.is_focus || module.is_package || program.module(module.parent).exists);
  }
  for (const Arrow& arrow : map.arrows) is_needed[arrow.to] = true;
  return drop_nodes(map, [&](std::uint32_t i) { return !is_needed[i]; });
}

std::vector<bool> closing_arrows(const ImportMap& map) {
  std::vector<bool> closes(map.arrows.size());
  for (const Cycle& cycle : find_cycles(map)) {
    for (const ClosingImport& closing : cycle.closed_by) closes[closing.arrow] = true;
  }
  return closes;
}

// Drops each arrow for which a longer way exists, over imports that are at least as sure to run.
std::size_t drop_implied(Picture& picture) {
  const std::vector<Arrow> arrows = std::exchange(picture.map.arrows, {});
  const std::vector<bool> closes = std::exchange(picture.closes_cycle, {});
  for (std::size_t i = 0; i < arrows.size(); ++i) {
    std::vector<std::vector<std::uint32_t>> successors(picture.map.nodes.size());
    for (std::size_t other = 0; other < arrows.size(); ++other) {
      if (other != i && !closes[other] && arrows[other].kind <= arrows[i].kind)
        successors[arrows[other].from].push_back(arrows[other].to);
    }
    if (!shortest_way(successors, arrows[i].from, arrows[i].to).empty()) continue;
    picture.map.arrows.push_back(arrows[i]);
    picture.closes_cycle.push_back(closes[i]);
  }
  return arrows.size() - picture.map.arrows.size();
}

std::string legend_of(const Picture& picture) {
  const auto has = [&](ImportKind kind) {
    return std::ranges::count(picture.map.arrows, kind, &Arrow::kind) != 0;
  };
  std::vector<std::string_view> parts;
  if (has(ImportKind::kConditional) || has(ImportKind::kLocal))
    parts.emplace_back("dashed: conditional, or inside a function");
  if (has(ImportKind::kTyping)) parts.emplace_back("pale: for type checkers");
  if (contains(picture.closes_cycle, true)) parts.emplace_back("red: closes a cycle");
  return join(parts, "; ");
}

}  // namespace

Picture Picture::of(ImportMap map, const Wiring& wiring, std::size_t max_nodes) {
  std::vector<std::string> left_out;
  const auto note = [&](std::size_t number, std::string_view what) {
    if (number != 0) left_out.push_back(counted(number, what));
  };
  Picture picture{std::move(map)};
  ImportMap& shown = picture.map;
  const auto has_many_nodes = [&] { return max_nodes != 0 && shown.nodes.size() > max_nodes; };
  const auto has_many_arrows = [&] {
    return max_nodes != 0 && shown.arrows.size() > max_nodes * 3 / 2;
  };
  if (has_many_nodes()) note(drop_tests(shown), "test module");
  if (has_many_nodes()) note(drop_scripts(shown, wiring.program), "loose script");
  if (has_many_nodes()) shown = fold_packages(shown, wiring, max_nodes);
  if (has_many_arrows()) {
    note(std::erase_if(shown.arrows,
                       [](const Arrow& arrow) { return arrow.kind == ImportKind::kTyping; }),
         "typing import");
  }
  picture.closes_cycle = closing_arrows(shown);
  if (has_many_arrows()) note(drop_implied(picture), "implied import");

  if (std::string legend = legend_of(picture); !legend.empty())
    picture.caption.push_back(std::move(legend));
  if (!left_out.empty()) picture.caption.push_back("not drawn: " + join(left_out, ", "));
  return picture;
}

}  // namespace gk
