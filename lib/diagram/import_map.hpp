// The project's import statements as a small graph of its own, to cut down and to show.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "rules/wiring.hpp"

namespace gk {

// From the surest to run to the least.
enum class ImportKind : std::uint8_t { kTop, kConditional, kLocal, kTyping };

std::string_view name_of(ImportKind kind);

struct MapNode {
  ModuleId module = kNone;
  std::string name;  // dotted; the path where two modules share that
  std::string file;
  bool is_test = false;
  bool is_focus = false;
  std::size_t modules = 1;  // that it stands for
};

struct Arrow {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  ImportKind kind = ImportKind::kTop;
  std::uint32_t line = 0;
};

struct ImportMap {
  std::vector<MapNode> nodes;  // by name
  std::vector<Arrow> arrows;   // by `from` and `to`; for each pair, the surest and then the first

  static ImportMap of(const Wiring& wiring);

  void keep_nodes(const std::function<bool(std::uint32_t)>& wanted);
  // Keeps what lies within `distance` imports of the focus, upwards or downwards.
  void keep_around_focus(std::size_t distance);
  // After arrows were added or redirected.
  void merge_arrows();
};

// The modules that a user's word names. Throws if there is none.
std::vector<ModuleId> find_focus(const Wiring& wiring, std::string_view word);
// Whether `module` is one of `packages`, or lies inside one.
bool is_inside(const Program& program, ModuleId module, const std::vector<ModuleId>& packages);

}  // namespace gk
