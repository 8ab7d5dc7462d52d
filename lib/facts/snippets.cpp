#include "facts/snippets.hpp"

#include <string>
#include <vector>

#include "base/text.hpp"
#include "facts/names.hpp"
#include "facts/runs.hpp"
#include "facts/vocabulary.hpp"

namespace gk {
namespace {

constexpr std::string_view kBlanks = " \t";
constexpr std::string_view kAroundStatement = " \t>\"'";      // prompts and quotes too
constexpr std::size_t kMaxImportBytes = 100 * kMaxWordBytes;  // of `from a import (...)`

bool is_dotted_part(char c) { return is_name_part(c) || c == '.'; }
bool is_word_part(char c) { return is_dotted_part(c) || c == '/' || c == '-' || c == ':'; }

// One statement. Aliases need no tracking: an imported module is used whole, by any attribute name.
bool scan_import(FactsBuilder& out, std::string_view statement, std::uint32_t flags,
                 std::uint32_t line) {
  const bool is_from = statement.starts_with("from ");
  if (!is_from && !statement.starts_with("import ")) return false;
  std::vector<std::string_view> words;
  for_each_run(
      statement, [](char c) { return is_dotted_part(c) || c == '*'; },
      [&](std::string_view word, std::size_t) { words.push_back(word); });
  if (is_from && (words.size() < 4 || words[2] != "import")) return false;
  for (std::size_t i = is_from ? 3 : 1; i < words.size(); ++i) {
    if (words[i] == "as" || words[i - 1] == "as") continue;
    const std::string_view module = is_from ? words[1] : words[i];
    const bool is_star = words[i] == "*";
    const std::string_view name = is_from && !is_star ? words[i] : "";
    out.add_use(UseKind::kLoad, concat(module, ":", name), flags, line);
    out.add_use(UseKind::kImported, concat(module, ":", name),
                flags | (is_star ? Use::kReflected : 0U), line);
    if (!is_from) out.add_use(UseKind::kImported, concat(cut(module, '.').first, ":"), flags, line);
  }
  return true;
}

bool looks_like_code(std::string_view text) {
  for (auto at = text.find("import "); at != std::string_view::npos;
       at = text.find("import ", at + 1)) {
    const std::string_view before = text.substr(0, at).substr(at - std::min(at, kMaxWordBytes));
    const std::string_view start = trim(before.substr(before.find_last_of("\n;\"'") + 1), kBlanks);
    if (start.empty() || start.starts_with("from ") || start.starts_with(">>>")) return true;
  }
  return false;
}

bool looks_like_path(std::string_view word) {
  return contains(trim(word, "."), '.') || contains(word, '/');
}

// "{0.total}" and "{{ cart.total }}" read attributes.
void scan_fields(FactsBuilder& out, std::string_view text, std::uint32_t flags,
                 std::uint32_t line) {
  for (auto open = text.find('{'); open != std::string_view::npos; open = text.find('{', open)) {
    const std::size_t close = std::min(text.find('}', open), text.size());
    const std::string_view field = text.substr(open + 1, close - open - 1);
    for_each_run(field, is_name_part, [&](std::string_view name, std::size_t at) {
      if (at > 0 && field[at - 1] == '.') out.add_use(UseKind::kAttribute, name, flags, line);
    });
    if (field.starts_with('%')) scan_words(out, field, flags, line);
    open = close;
  }
}

// A fragment of generated code: "self._cache.reset(".
void scan_fragment(FactsBuilder& out, std::string_view text, std::uint32_t flags,
                   std::uint32_t line) {
  for_each_run(text, is_name_part, [&](std::string_view name, std::size_t at) {
    const bool is_attribute = at > 1 && text[at - 1] == '.' && text[at - 2] != ' ';
    if (is_attribute) out.add_use(UseKind::kAttribute, name, flags, line);
  });
}

// "python -m pkg tools/run.py"
void scan_command(FactsBuilder& out, std::string_view text, std::uint32_t flags,
                  std::uint32_t line) {
  std::string_view previous;
  for (const std::string_view word : split(text, ' ')) {
    const bool is_first = previous.empty();
    if (previous == "-m" && is_dotted_name(word)) {
      out.add_use(UseKind::kString, word, flags | Use::kModuleName, line);
    } else if (word.size() < text.size() && std::ranges::all_of(word, is_word_part) &&
               (is_first || looks_like_path(word))) {
      out.add_use(UseKind::kString, word, flags | Use::kInPhrase | (is_first ? Use::kFirst : 0U),
                  line);
    }
    previous = word;
  }
}

}  // namespace

void scan_code(FactsBuilder& out, std::string_view code, std::uint32_t flags, std::uint32_t line) {
  while (!code.empty()) {
    std::size_t end = find_any(code, "\n;");
    const std::string_view first = trim(code.substr(0, end), kAroundStatement);
    if (first.starts_with("from ") && contains(first, '(') && !contains(first, ')')) {
      end = std::min(code.substr(0, end + kMaxImportBytes).find(')'), code.size());
    }
    const std::string_view statement = trim(code.substr(0, end), kAroundStatement);
    code.remove_prefix(std::min(end + 1, code.size()));
    // `try: import a` and `python -c "import a"` hold an import after other text.
    const auto inner = std::min(statement.find("from "), statement.find("import "));
    if (inner != std::string_view::npos && scan_import(out, statement.substr(inner), flags, line) &&
        inner == 0) {
      continue;
    }
    for_each_run(statement, is_dotted_part, [&](std::string_view run, std::size_t) {
      const std::string_view name = trim(run, ".");
      if (name.empty() || is_digit(name[0])) return;
      if (run[0] != '.') out.add_use(UseKind::kGlobal, name, flags, line);
      for (const std::string_view part : split(name, '.')) {
        if (part.data() != run.data()) out.add_use(UseKind::kAttribute, part, flags, line);
        if (const auto power = power_of_name(part)) out.add_power(*power, flags, line);
      }
    });
    scan_words(out, statement.substr(find_any(statement, "'\"")), flags, line);
  }
}

void scan_doctests(FactsBuilder& out, std::string_view text, std::uint32_t line) {
  std::string code;
  for (const std::string_view row : split(text, '\n')) {
    const std::string_view example = trim(row, kBlanks);
    if (example.starts_with(">>>") || example.starts_with("... ")) {
      code.append(example.substr(3)).push_back('\n');
    }
  }
  scan_code(out, code, 0, line);
}

void scan_words(FactsBuilder& out, std::string_view text, std::uint32_t flags, std::uint32_t line) {
  for_each_run(text, is_word_part, [&](std::string_view run, std::size_t) {
    const std::string_view word = trim(run, ".:-");
    if (std::ranges::any_of(word, is_name_start)) out.add_use(UseKind::kString, word, flags, line);
  });
}

void scan_phrase(FactsBuilder& out, std::string_view text, std::uint32_t flags,
                 std::uint32_t line) {
  if (looks_like_code(text)) scan_code(out, text, flags | Use::kInString, line);
  scan_fields(out, text, flags, line);
  if (contains(text, '(')) scan_fragment(out, text, flags, line);
  if (text.size() <= kMaxWordBytes && !contains(text, '\n')) scan_command(out, text, flags, line);
}

}  // namespace gk
