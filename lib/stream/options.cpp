#include "stream/options.hpp"

// With regular expressions, cxxopts overflows the stack on a long argument.
#define CXXOPTS_NO_REGEX
#include <cstdlib>
#include <cxxopts.hpp>

#include "base/build.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "stream/terminal.hpp"

namespace gk {
namespace {

constexpr const char* kAfterDashes = "arguments for pytest go after '--'";

std::string_view long_name(const Flag& flag) { return last_part(flag.name, ','); }

std::string help_text(const Usage& usage, const std::vector<Flag>& flags) {
  constexpr std::size_t kColumn = 32;
  std::string text = concat("usage: ", usage.name, " [OPTIONS]", usage.operands.empty() ? "" : " ",
                            usage.operands, "\n\n", usage.summary, "\n\n");
  for (const Flag& flag : flags) {
    const auto letter = without_last_part(flag.name, ',');
    std::string line = concat("  ", letter.empty() ? "" : concat("-", letter, ", "), "--",
                              long_name(flag), " ", flag.value, " ");
    line.resize(std::max(line.size(), kColumn), ' ');
    text += concat(line, flag.help, "\n");
  }
  if (!usage.examples.empty()) text += "\nexamples:\n";
  for (const auto line : split(usage.examples, '\n')) text += concat("  ", line, "\n");
  return concat(text, "\nThe manual: man ", usage.name, "\n");
}

Error unknown_flag(std::string_view word, const std::vector<Flag>& flags, const std::string& help) {
  std::vector<std::string> names;
  names.reserve(flags.size());
  for (const Flag& flag : flags) names.push_back(concat("--", long_name(flag)));
  const auto name = cut(word, '=').first;
  const std::string guess =
      name.starts_with("--") ? did_you_mean(name, {names.begin(), names.end()}) : "";
  return Error(concat("unknown option '", name, "'"), guess.empty() ? help : guess);
}

void check_choice(const Flag& flag, const std::string& value) {
  const auto choices = split(flag.value, '|');
  if (choices.size() < 2 || contains(choices, value)) return;
  throw Error(concat("--", long_name(flag), " cannot be '", value, "'"),
              concat("choose from ", join(choices, ", ")));
}

[[noreturn]] void print_and_exit(const std::string& text) {
  print(text);
  std::_Exit(0);
}

}  // namespace

Options Options::parse(int argc, char** argv, const Usage& usage) {
  std::vector<Flag> flags = usage.flags;
  flags.push_back({"h,help", "", "show this help"});
  flags.push_back({"version", "", "show the version"});
  const std::string help = concat("see '", usage.name, " --help'");

  cxxopts::Options parser{std::string(usage.name)};
  parser.allow_unrecognised_options();
  for (const Flag& flag : flags) {
    const auto value = cxxopts::value<std::string>();
    if (flag.value.empty()) value->implicit_value("");
    parser.add_options()(std::string(flag.name), "", value);
  }
  char** const end = argv + argc;
  char** const dashes = std::find(argv, end, std::string_view("--"));
  cxxopts::ParseResult result;
  try {
    result = parser.parse(static_cast<int>(dashes - argv), argv);
  } catch (const cxxopts::exceptions::missing_argument&) {
    throw Error(concat("option '", dashes[-1], "' needs a value"), help);
  } catch (const cxxopts::exceptions::exception& error) {
    throw Error(error.what(), help);
  }

  const bool takes_pytest_arguments = usage.operands.starts_with("[-- ");
  Options options;
  for (const std::string& word : result.unmatched()) {
    if (word.starts_with('-'))
      throw unknown_flag(word, flags, takes_pytest_arguments ? kAfterDashes : help);
    options.operands_.push_back(word);
  }
  if (dashes != end) options.operands_.insert(options.operands_.end(), dashes + 1, end);
  for (const cxxopts::KeyValue& given : result.arguments()) {
    const Flag& flag = *std::ranges::find(flags, given.key(), long_name);
    if (flag.value.empty() && !given.value().empty()) {
      throw Error(concat("option '--", given.key(), "' takes no value"), help);
    }
    check_choice(flag, given.value());
    options.given_.emplace_back(given.key(), given.value());
  }

  if (options.has("help")) print_and_exit(help_text(usage, flags));
  if (options.has("version")) print_and_exit(concat(usage.name, " ", version(), "\n"));
  if (usage.operands.empty() && !options.operands_.empty()) {
    throw Error(concat("unexpected argument '", options.operands_[0], "'"), help);
  }
  if (takes_pytest_arguments && !result.unmatched().empty()) {
    throw Error(concat("unexpected argument '", result.unmatched()[0], "'"), kAfterDashes);
  }
  return options;
}

std::optional<std::string> Options::value(std::string_view name) const {
  const auto all = values(name);
  return all.empty() ? std::nullopt : std::optional(all.back());
}

std::vector<std::string> Options::values(std::string_view name) const {
  std::vector<std::string> found;
  for (const auto& [key, text] : given_) {
    if (key == name) found.push_back(text);
  }
  return found;
}

std::optional<std::int64_t> Options::number(std::string_view name) const {
  const auto text = value(name);
  if (!text) return std::nullopt;
  const auto parsed = parse_integer(*text);
  if (!parsed || *parsed < 0) {
    throw Error(concat("--", name, " needs a whole number, not '", *text, "'"));
  }
  return parsed;
}

}  // namespace gk
