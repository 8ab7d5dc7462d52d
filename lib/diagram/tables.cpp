#include "diagram/tables.hpp"

#include <cmath>

#include "base/phrases.hpp"

namespace gk {
namespace {

constexpr std::size_t kModulesNamed = 12;
constexpr std::size_t kShareWidth = 8;

std::string site(const std::string& file, std::uint32_t line, std::string_view kind) {
  const bool is_plain = kind == name_of(ImportKind::kTop);
  return printable(concat(file_and_line(file, line), is_plain ? "" : concat(" (", kind, ")")));
}

std::string percent(double share) {
  const long tenths = std::lround(share * 1000);
  const std::string text =
      concat(std::to_string(tenths / 10), ".", std::to_string(tenths % 10), "%");
  return std::string(kShareWidth - text.size(), ' ') + text;
}

}  // namespace

std::string table_of(const ImportMap& map, const Painter& paint) {
  std::string text;
  auto arrow = map.arrows.begin();
  for (std::uint32_t i = 0; i < map.nodes.size(); ++i) {
    const MapNode& node = map.nodes[i];
    text +=
        concat(paint(node.is_focus ? Colour::kYellow : Colour::kBold, printable(node.name)), "\n");
    for (; arrow != map.arrows.end() && arrow->from == i; ++arrow) {
      text += concat("  -> ", printable(map.nodes[arrow->to].name), "  ",
                     paint(Colour::kDim, site(node.file, arrow->line, name_of(arrow->kind))), "\n");
    }
  }
  return text.empty() ? "no Python module\n" : text;
}

std::string table_of(const std::vector<record::Cycle>& cycles, const Painter& paint) {
  std::string text;
  for (const record::Cycle& cycle : cycles) {
    text += concat(text.empty() ? "" : "\n",
                   paint(Colour::kBold, "a cycle of " + counted(cycle.modules.size(), "module")),
                   ": ", printable(first_few(cycle.modules, kModulesNamed)), "\nclosed by ",
                   counted(cycle.closed_by.size(), "import"), ":\n");
    for (const record::Import& closing : cycle.closed_by) {
      text +=
          concat("  ", paint(Colour::kRed, site(closing.file, closing.line, closing.kind)), "  ",
                 printable(concat(closing.from, " -> ", join(*closing.loop, " -> "))), "\n");
    }
  }
  return text.empty() ? "no import cycle\n" : text;
}

std::string table_of(const Hubs& hubs, const Painter& paint) {
  std::string text =
      concat("The share of ", counted(hubs.known_tests, "test"), " that a change selects\n\n",
             paint(Colour::kBold, "   whole    mean  module (mean: of its symbols)"), "\n");
  for (const record::Hub& hub : hubs.modules)
    text += concat(percent(hub.share), percent(*hub.mean_share), "  ", printable(hub.symbol), "\n");
  text += concat("\n", paint(Colour::kBold, "   share  symbol"), "\n");
  for (const record::Hub& hub : hubs.symbols) {
    text += concat(percent(hub.share), "  ", printable(hub.symbol), "  ",
                   paint(Colour::kDim, printable(file_and_line(hub.file, hub.line))), "\n");
  }
  return text;
}

}  // namespace gk
