#include "facts/extract.hpp"

#include "base/line_ends.hpp"
#include "base/text.hpp"
#include "facts/builder.hpp"
#include "facts/definitions.hpp"
#include "facts/snippets.hpp"
#include "facts/tree.hpp"

namespace gk {
namespace {

// Larger files are data sets rather than templates or configuration.
constexpr std::size_t kMaxTextBytes = std::size_t{1} << 20U;

// A pickle is binary, but spells out the modules and classes that it needs.
bool may_hold_words(std::string_view bytes) {
  constexpr char kPickleStart = '\x80';
  constexpr std::size_t kSniffedBytes = 1024;
  return bytes.starts_with(kPickleStart) ||
         bytes.substr(0, kSniffedBytes).find('\0') == std::string_view::npos;
}

}  // namespace

std::string extract_python_facts(std::string_view bytes) {
  try {
    FactsBuilder out;
    add_definitions(Tree(bytes), out);
    return out.finish();
  } catch (const Unreadable& problem) {
    FactsBuilder out;
    out.add_def(DefKind::kModule, "");
    out.set_problem(problem.why, problem.line);
    if (bytes.find('\0') == std::string_view::npos) {
      scan_code(out, with_plain_line_ends(bytes), Use::kHead, 1);
    }
    return out.finish();
  }
}

std::string extract_text_facts(std::string_view bytes) {
  FactsBuilder out;
  out.add_def(DefKind::kModule, "");
  if (may_hold_words(bytes)) {
    const std::string text = with_plain_line_ends(bytes.substr(0, kMaxTextBytes));
    scan_words(out, text, 0, 1);
    // Shell scripts, notebooks and templates of code.
    if (has_substring(text, "import ")) scan_phrase(out, text, 0, 1);
    if (has_substring(text, ">>>")) {
      out.add_def(DefKind::kDoctest, "");
      scan_doctests(out, text, 1);
    }
  }
  return out.finish();
}

}  // namespace gk
