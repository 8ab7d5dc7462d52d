// Each module is drawn as the nearest box at or above it in the tree of folders. To open a box is
// to give boxes to its children.
#include "diagram/fold.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/text.hpp"

namespace gk {
namespace {

class Folder {
 public:
  Folder(const ImportMap& map, const Wiring& wiring)
      : map_(map), wiring_(wiring), tree_(wiring.program.modules().size()) {
    std::vector<std::size_t> arrows(map.nodes.size());
    for (const Arrow& arrow : map.arrows) {
      ++arrows[arrow.from];
      ++arrows[arrow.to];
    }
    for (std::size_t i = 0; i < map.nodes.size(); ++i) {
      tree_[map.nodes[i].module].node = &map.nodes[i];
      for (ModuleId at = map.nodes[i].module; at != kNone; at = parent(at)) {
        Branch& branch = tree_[at];
        if (branch.modules++ == 0 && parent(at) != kNone) tree_[parent(at)].children.push_back(at);
        branch.arrows += arrows[i];
        branch.in_focus += map.nodes[i].is_focus ? 1 : 0;
      }
    }
    for (ModuleId id = 0; id < tree_.size(); ++id) {
      const bool heads_focus = parent(id) == kNone || (is_focus(id) && !is_focus(parent(id)));
      if (tree_[id].modules != 0 && heads_focus) add_box(id);
    }
  }

  ImportMap fold(std::size_t max_nodes) {
    while (!closed_.empty()) {
      const ModuleId id = std::get<ModuleId>(*closed_.rbegin());
      closed_.erase(std::prev(closed_.end()));
      // To open smaller packages instead would give them a weight that they do not have.
      if (!open(id, max_nodes)) break;
    }
    return draw();
  }

 private:
  struct Branch {
    const MapNode* node = nullptr;
    std::vector<ModuleId> children;  // those with some of the map in them
    std::size_t modules = 0;         // these three count all that is below, too
    std::size_t arrows = 0;
    std::size_t in_focus = 0;
    bool is_box = false;
  };

  [[nodiscard]] ModuleId parent(ModuleId id) const { return wiring_.program.module(id).parent; }
  [[nodiscard]] bool is_focus(ModuleId id) const { return tree_[id].in_focus == tree_[id].modules; }

  [[nodiscard]] ModuleId box_of(ModuleId id) const {
    while (!tree_[id].is_box) id = parent(id);
    return id;
  }

  void add_box(ModuleId id) {
    tree_[id].is_box = true;
    closed_.emplace(is_focus(id), tree_[id].modules, id);
  }

  [[nodiscard]] std::size_t count_boxes() const {
    std::set<ModuleId> boxes;
    for (const MapNode& node : map_.nodes) boxes.insert(box_of(node.module));
    return boxes.size();
  }

  // While the picture is still nearly empty, a package that is too large shows its busiest part.
  bool open(ModuleId id, std::size_t max_nodes) {
    std::vector<ModuleId> children = tree_[id].children;
    std::erase_if(children, [&](ModuleId child) { return tree_[child].is_box; });
    if (children.empty()) return true;
    const std::size_t boxes = count_boxes();
    const std::size_t room = max_nodes - std::min(boxes, max_nodes);
    if (children.size() > room + (tree_[id].node == nullptr ? 1 : 0)) {
      const bool is_nearly_empty = boxes <= max_nodes / 3;
      if (!is_nearly_empty) return false;
      std::ranges::stable_sort(children, std::greater<>(),
                               [&](ModuleId child) { return tree_[child].arrows; });
      children.resize(room * 2 / 3);  // the rest of the room is for opening those
    }
    for (const ModuleId child : children) add_box(child);
    return true;
  }

  [[nodiscard]] MapNode node_for(ModuleId box, const std::vector<std::uint32_t>& members) const {
    if (members.size() == 1) return map_.nodes[members[0]];
    // Named after the innermost folder that holds them all.
    const auto holds_all = [&](ModuleId child) {
      return std::ranges::all_of(members, [&](std::uint32_t member) {
        return is_inside(wiring_.program, map_.nodes[member].module, {child});
      });
    };
    for (;;) {
      const auto inner = std::ranges::find_if(tree_[box].children, holds_all);
      if (inner == tree_[box].children.end()) break;
      box = *inner;
    }
    const Module& module = wiring_.program.module(box);
    const std::string folder = wiring_.workspace.to_record_path(module.folder) + "/";
    MapNode node{box, module.exists ? wiring_.program.module_name(box) : folder, folder};
    if (node.name.empty() || node.name == "/") node.name = "./";
    node.is_test = std::ranges::all_of(members, [&](auto i) { return map_.nodes[i].is_test; });
    node.is_focus = is_focus(box);
    node.modules = members.size();
    return node;
  }

  [[nodiscard]] ImportMap draw() const {
    std::map<ModuleId, std::vector<std::uint32_t>> members;
    for (std::uint32_t i = 0; i < map_.nodes.size(); ++i)
      members[box_of(map_.nodes[i].module)].push_back(i);
    ImportMap folded{.arrows = map_.arrows};
    std::vector<std::uint32_t> places(map_.nodes.size());
    for (std::uint32_t i = 0; i < map_.nodes.size(); ++i) {
      const auto& [box, own] = *members.find(box_of(map_.nodes[i].module));
      if (own[0] == i) folded.nodes.push_back(node_for(box, own));
      places[i] = own[0] == i ? folded.nodes.size() - 1 : places[own[0]];
    }
    for (Arrow& arrow : folded.arrows) {
      arrow.from = places[arrow.from];
      arrow.to = places[arrow.to];
    }
    folded.merge_arrows();
    return folded;
  }

  const ImportMap& map_;
  const Wiring& wiring_;
  std::vector<Branch> tree_;                                  // by module
  std::set<std::tuple<bool, std::size_t, ModuleId>> closed_;  // the next to open is last
};

}  // namespace

ImportMap fold_packages(const ImportMap& map, const Wiring& wiring, std::size_t max_nodes) {
  return Folder(map, wiring).fold(max_nodes);
}

}  // namespace gk
