#include "config/pytest_arguments.hpp"

#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"

namespace gk {
namespace {

constexpr std::string_view kLettersWithValue = "ckmnoprW";

// Those of pytest's own options whose value could be mistaken for a path.
const std::initializer_list<std::string_view> kNamesWithValue{
    "--basetemp",       "--confcutdir", "--config-file", "--debug",       "--deselect",
    "--doctest-glob",   "--ignore",     "--ignore-glob", "--import-mode", "--junit-prefix",
    "--junit-xml",      "--junitxml",   "--log-disable", "--log-file",    "--override-ini",
    "--pythonwarnings", "--rootdir"};

std::string_view shortest_name(std::string_view name) {
  if (name == "--config-file") return "-c";
  return name == "--override-ini" ? "-o" : name;
}

std::vector<std::string> with_files_read(const std::vector<std::string>& words,
                                         const std::string& cwd) {
  std::vector<std::string> expanded;
  for (const std::string& word : words) {
    const auto content =
        word.starts_with('@') ? read_file(resolve_path(cwd, word.substr(1))) : std::nullopt;
    if (!content) {
      expanded.push_back(word);
      continue;
    }
    for (const auto line : split(*content, '\n')) expanded.emplace_back(trim(line));
  }
  return expanded;
}

}  // namespace

std::vector<std::string> shell_split(std::string_view text) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote == 0 && trim(text.substr(i, 1)).empty()) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    const bool escapes = c == '\\' && i + 1 < text.size() &&
                         (quote == 0 || (quote == '"' && (text[i + 1] == '"' || text[i + 1] == c)));
    if (escapes) {
      words.back() += text[++i];
    } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else {
      words.back() += c;
    }
  }
  return words;
}

PytestArguments PytestArguments::parse(const std::vector<std::string>& words,
                                       const std::string& cwd,
                                       bool (*may_take_value)(std::string_view name)) {
  PytestArguments parsed;
  const std::vector<std::string> all = with_files_read(words, cwd);
  bool options_ended = false;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::string_view word = all[i];
    const auto next_word = [&] { return i + 1 < all.size() ? all[++i] : ""; };
    if (options_ended || !word.starts_with('-')) {
      parsed.operands.emplace_back(word);
    } else if (word == "--") {
      options_ended = true;
    } else if (word.starts_with("--")) {
      const auto [name, value] = cut(word, '=');
      const bool offered = may_take_value != nullptr && i + 1 < all.size() &&
                           !all[i + 1].starts_with('-') && may_take_value(name);
      const bool follows = name == word && (offered || contains(kNamesWithValue, name));
      parsed.options.emplace_back(shortest_name(name), follows ? next_word() : concat(value));
    } else {
      // In `-xvk slow`, the first letter that takes a value takes the rest, or the next word.
      const std::size_t at = find_any(word, kLettersWithValue);
      for (const char letter : word.substr(1, at - 1)) {
        parsed.options.emplace_back(std::string{'-', letter}, "");
      }
      if (at == word.size()) continue;
      const auto rest = word.substr(at + (word.substr(at + 1).starts_with('=') ? 2 : 1));
      parsed.options.emplace_back(std::string{'-', word[at]},
                                  rest.empty() ? next_word() : concat(rest));
    }
  }
  return parsed;
}

std::vector<std::string> PytestArguments::values(std::string_view name) const {
  std::vector<std::string> found;
  for (const auto& [option, value] : options) {
    if (option == name) found.push_back(value);
  }
  return found;
}

std::vector<std::string> PytestArguments::paths(const std::string& cwd) const {
  std::vector<std::string> found;
  for (const std::string& operand : operands) {
    std::string path = resolve_path(cwd, operand.substr(0, operand.find("::")));
    // An absolute one may come through a symlink, as $PWD does.
    if (operand.starts_with('/')) path = real_path(path).value_or(path);
    if (file_status(path)) found.push_back(std::move(path));
  }
  return found;
}

}  // namespace gk
