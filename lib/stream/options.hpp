// The command line of one command.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gk {

struct Flag {
  std::string_view name;   // "base", or with a letter "v,verbose"
  std::string_view value;  // "" for a switch, a name such as "REF", or the choices as "a|b|c"
  std::string_view help;
};

struct Usage {
  std::string_view name;
  std::string_view summary;
  std::vector<Flag> flags;  // --help and --version come free
  // As the synopsis shows them. With "" none is taken; with "[-- ...]", only after the dashes.
  std::string_view operands;
  std::string_view examples;  // lines
};

class Options {
 public:
  // Throws on a mistake. For --help and --version it prints and exits.
  static Options parse(int argc, char** argv, const Usage& usage);

  // Flags go by their long name, without dashes. The last value given counts.
  [[nodiscard]] bool has(std::string_view name) const { return value(name).has_value(); }
  [[nodiscard]] std::optional<std::string> value(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> values(std::string_view name) const;
  // Throws unless the value is a whole number, 0 or more.
  [[nodiscard]] std::optional<std::int64_t> number(std::string_view name) const;

  // The words that are not flags, and all those after "--".
  [[nodiscard]] const std::vector<std::string>& operands() const { return operands_; }

 private:
  std::vector<std::pair<std::string, std::string>> given_;
  std::vector<std::string> operands_;
};

}  // namespace gk
