#include "diagram/graph.hpp"

#include <unistd.h>

#include <algorithm>

#include "diagram/cycles.hpp"
#include "diagram/drawing.hpp"
#include "diagram/tables.hpp"

namespace gk {
namespace {

std::vector<ModuleId> focus_of(const Wiring& wiring, const GraphQuery& query) {
  std::vector<ModuleId> focus;
  for (const std::string& word : query.modules) {
    for (const ModuleId id : find_focus(wiring, word)) focus.push_back(id);
  }
  return focus;
}

ImportMap map_of(const Wiring& wiring, const GraphQuery& query) {
  ImportMap map = ImportMap::of(wiring);
  const std::vector<ModuleId> focus = focus_of(wiring, query);
  for (MapNode& node : map.nodes) node.is_focus = is_inside(wiring.program, node.module, focus);
  std::erase_if(map.arrows,
                [&](const Arrow& arrow) { return contains(query.omitted, name_of(arrow.kind)); });
  if (contains(query.omitted, "tests"))
    map.keep_nodes([&](std::uint32_t i) { return !map.nodes[i].is_test; });
  return map;
}

record::Import record_of(const ImportMap& map, const Arrow& arrow) {
  return {map.nodes[arrow.from].name, map.nodes[arrow.to].name, std::string(name_of(arrow.kind)),
          map.nodes[arrow.from].file, arrow.line};
}

void add_records(const ImportMap& map, Stream& stream) {
  for (const MapNode& node : map.nodes)
    stream.add(record::Module{node.name, node.file, node.is_test});
  for (const Arrow& arrow : map.arrows) stream.add(record_of(map, arrow));
}

// Those that touch the focus, if there is one. The map is cut down to them.
std::vector<record::Cycle> keep_cycles(ImportMap& map, bool has_focus) {
  const auto names = [&](const std::vector<std::uint32_t>& nodes) {
    std::vector<std::string> found;
    for (const std::uint32_t node : nodes) found.push_back(map.nodes[node].name);
    return found;
  };
  const auto is_focus = [&](std::uint32_t node) { return map.nodes[node].is_focus; };
  std::vector<record::Cycle> records;
  std::vector<bool> is_kept(map.nodes.size());
  for (const Cycle& cycle : find_cycles(map)) {
    if (has_focus && std::ranges::none_of(cycle.nodes, is_focus)) continue;
    for (const std::uint32_t node : cycle.nodes) is_kept[node] = true;
    record::Cycle& record = records.emplace_back(record::Cycle{names(cycle.nodes)});
    for (const ClosingImport& closing : cycle.closed_by) {
      record.closed_by.push_back(record_of(map, map.arrows[closing.arrow]));
      record.closed_by.back().loop = names(closing.loop);
    }
  }
  map.keep_nodes([&](std::uint32_t node) { return is_kept[node]; });
  return records;
}

}  // namespace

std::string show_imports(Workspace& workspace, const GraphQuery& query, Stream& stream) {
  const Program program(workspace, {});
  const Wiring wiring(workspace, program);
  ImportMap map = map_of(wiring, query);
  const bool has_focus = !query.modules.empty();
  std::vector<record::Cycle> cycles;
  if (query.cycles) {
    cycles = keep_cycles(map, has_focus);
  } else if (has_focus) {
    map.keep_around_focus(query.distance);
  }

  if (query.wants_picture()) {
    const Picture picture = Picture::of(std::move(map), wiring, query.max_nodes);
    return query.format == "dot" ? dot_of(picture) : mermaid_of(picture);
  }
  if (!query.wants_records()) {
    const Painter paint(STDOUT_FILENO);
    return query.cycles ? table_of(cycles, paint) : table_of(map, paint);
  }
  for (const record::Cycle& cycle : cycles) stream.add(cycle);
  if (!query.cycles) add_records(map, stream);
  return "";
}

std::string show_hubs(Workspace& workspace, const GraphQuery& query, Stream& stream) {
  const Analysis analysis(workspace, stream);
  const Hubs hubs = rank_hubs(analysis, focus_of(analysis.wiring, query), query.top);
  if (!query.wants_records()) return table_of(hubs, Painter(STDOUT_FILENO));
  for (const record::Hub& hub : hubs.modules) stream.add(hub);
  for (const record::Hub& hub : hubs.symbols) stream.add(hub);
  return "";
}

}  // namespace gk
