#include "diagram/drawing.hpp"

#include <cctype>

#include "base/phrases.hpp"
#include "stream/terminal.hpp"

namespace gk {
namespace {

constexpr const char* kCodeFill = "#e3edf9";
constexpr const char* kTestFill = "#f0f0f0";
constexpr const char* kFocusFill = "#ffe9a8";
constexpr const char* kInk = "#55606e";
constexpr const char* kPale = "#c3c9d1";
constexpr const char* kRed = "#d1342f";

std::string id_of(std::size_t node) { return "n" + std::to_string(node); }

const char* fill_of(const MapNode& node) {
  if (node.is_focus) return kFocusFill;
  return node.is_test ? kTestFill : kCodeFill;
}

const char* colour_of(const Picture& picture, std::size_t arrow) {
  if (picture.closes_cycle[arrow]) return kRed;
  return picture.map.arrows[arrow].kind == ImportKind::kTyping ? kPale : kInk;
}

bool is_dashed(const Arrow& arrow) {
  return arrow.kind == ImportKind::kConditional || arrow.kind == ImportKind::kLocal;
}

// Graphviz reads both backslashes and HTML entities in a label.
std::string dot_text(std::string_view text) {
  std::string out;
  for (const char letter : printable(text)) {
    if (letter == '"' || letter == '\\') out += '\\';
    out += letter;
    if (letter == '&') out += "amp;";
  }
  return out;
}

// Mermaid reads HTML and Markdown in a label, and directives anywhere.
std::string mermaid_text(std::string_view raw) {
  const std::string text = printable(raw);
  const auto is_letter = [&](std::size_t at) {
    if (at >= text.size()) return false;
    const auto byte = static_cast<unsigned char>(text[at]);
    return byte >= 0x80 || std::isalnum(byte) != 0;
  };
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_inert = is_letter(i) || contains(std::string_view("./ "), text[i]) ||
                          (text[i] == '_' && is_letter(i - 1) && is_letter(i + 1));
    out += is_inert ? std::string(1, text[i]) : concat("#", std::to_string(text[i]), ";");
  }
  return out;
}

}  // namespace

std::string dot_of(const Picture& picture) {
  std::string text =
      "digraph imports {\n"
      "  graph [rankdir=LR, nodesep=0.22, ranksep=0.55, pad=0.2, fontname=Helvetica, "
      "fontsize=11,\n";
  text +=
      concat("    fontcolor=\"", kInk, "\", label=\"\\n", join(picture.caption, "\\n"), "\"];\n");
  text +=
      "  node [shape=box, style=\"rounded,filled\", height=0.3, fontname=Helvetica, fontsize=12,\n";
  text += concat("    color=\"", kInk, "\"];\n");
  text += "  edge [arrowsize=0.7];\n";
  for (std::size_t i = 0; i < picture.map.nodes.size(); ++i) {
    const MapNode& node = picture.map.nodes[i];
    const bool is_group = node.modules > 1;
    text += concat("  ", id_of(i), " [label=\"", dot_text(node.name),
                   is_group ? "\\n" + counted(node.modules, "module") : "", "\", fillcolor=\"",
                   fill_of(node), "\"", is_group ? ", shape=tab, style=filled" : "", "];\n");
  }
  for (std::size_t i = 0; i < picture.map.arrows.size(); ++i) {
    const Arrow& arrow = picture.map.arrows[i];
    text += concat("  ", id_of(arrow.from), " -> ", id_of(arrow.to), " [color=\"",
                   colour_of(picture, i), "\"", is_dashed(arrow) ? ", style=dashed" : "",
                   picture.closes_cycle[i] ? ", constraint=false" : "", "];\n");
  }
  return text + "}\n";
}

std::string mermaid_of(const Picture& picture) {
  std::string text = "flowchart LR\n";
  std::string styles;
  for (const std::string& line : picture.caption) text += concat("  %% ", line, "\n");
  for (std::size_t i = 0; i < picture.map.nodes.size(); ++i) {
    const MapNode& node = picture.map.nodes[i];
    const std::string name = mermaid_text(node.name);
    text += concat("  ", id_of(i),
                   node.modules > 1
                       ? concat("[[\"", name, "<br>", counted(node.modules, "module"), "\"]]\n")
                       : concat("(\"", name, "\")\n"));
    if (node.is_focus || node.is_test)
      styles += concat("  style ", id_of(i), " fill:", fill_of(node), ",color:#000\n");
  }
  for (std::size_t i = 0; i < picture.map.arrows.size(); ++i) {
    const Arrow& arrow = picture.map.arrows[i];
    text += concat("  ", id_of(arrow.from), is_dashed(arrow) ? " -.-> " : " --> ", id_of(arrow.to),
                   "\n");
    if (picture.closes_cycle[i] || arrow.kind == ImportKind::kTyping)
      styles += concat("  linkStyle ", std::to_string(i), " stroke:", colour_of(picture, i), "\n");
  }
  return text + styles;
}

}  // namespace gk
