// pytest's command line, read far enough to tell options from paths.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gk {

// Python's shlex.split, but an open quote just runs to the end.
std::vector<std::string> shell_split(std::string_view text);

struct PytestArguments {
  // Such as {"-k", "slow"} and {"--doctest-modules", ""}.
  std::vector<std::pair<std::string, std::string>> options;
  // As in pytest's own first pass, the separate value of a plugin's option is among these.
  std::vector<std::string> operands;

  // `cwd` is for @file arguments. A long option for which `may_take_value` holds also takes the
  // next word, unless that is an option.
  static PytestArguments parse(const std::vector<std::string>& words, const std::string& cwd,
                               bool (*may_take_value)(std::string_view name) = nullptr);

  [[nodiscard]] bool has(std::string_view name) const { return !values(name).empty(); }
  [[nodiscard]] std::vector<std::string> values(std::string_view name) const;
  // The absolute paths of those operands that exist.
  [[nodiscard]] std::vector<std::string> paths(const std::string& cwd) const;
};

}  // namespace gk
