#include "config/pytest_config.hpp"

#include <map>

#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "config/pytest_arguments.hpp"
#include "config/pytest_root.hpp"

namespace gk {
namespace {

using Words = std::vector<std::string>;
using Ini = std::map<std::string, Words, std::less<>>;

bool is_glob(std::string_view text) { return text.find_first_of("*?[") != std::string_view::npos; }

Words words_of(const ConfigValue& value) {
  if (value.items.empty()) return shell_split(value.text);
  Words words;
  for (const ConfigValue& item : value.items) words.push_back(item.text);
  return words;
}

void apply_overrides(Ini& ini, const PytestArguments& arguments) {
  for (const std::string& assignment : arguments.values("-o")) {
    const auto [key, value] = cut(assignment, '=');
    ini[std::string(key)] = shell_split(value);
  }
}

// The existing paths that one entry of testpaths names. From `**` on, the whole folder is taken.
Words expand(const std::string& folder, std::string_view pattern) {
  Words paths{pattern.starts_with('/') ? "/" : folder};
  for (const auto part : split(pattern, '/')) {
    if (part == "**") break;
    Words deeper;
    for (const std::string& path : paths) {
      for (const std::string& name : is_glob(part) ? list_folder(path) : Words{concat(part)}) {
        if (glob_match(part, name)) deeper.push_back(resolve_path(path, name));
      }
    }
    paths = std::move(deeper);
  }
  std::erase_if(paths, [](const std::string& path) { return !file_status(path); });
  return paths;
}

Words starting_points(const Words& testpaths, const PytestArguments& arguments,
                      const std::string& root, const std::string& cwd) {
  Words starts;
  for (const std::string& pattern : cwd == root ? testpaths : Words()) {
    for (std::string& path : expand(root, pattern)) starts.push_back(std::move(path));
  }
  if (starts.empty()) starts.push_back(cwd);
  // Then the names are modules, which may lie anywhere.
  if (arguments.has("--pyargs")) starts.emplace_back("/");
  for (std::string& path : arguments.paths(cwd)) starts.push_back(std::move(path));
  return starts;
}

// Those of `paths`, as seen from `folder`, that lie in the repository.
Words within_top(const std::string& top, const std::string& folder, const Words& paths) {
  Words inside;
  for (const std::string& path : paths) {
    if (auto found = path_within(top, resolve_path(folder, path))) inside.push_back(*found);
  }
  return inside;
}

// The word itself, and its pieces: `--cov=shop`, `ignore::shop.OldWarning`, `D:MODE=test`.
void add_word(Words& words, std::string word) {
  words.push_back(word);
  std::ranges::replace_if(
      word, [](char c) { return contains(std::string_view("=:,"), c); }, ' ');
  for (const auto piece : split(word, ' ')) words.emplace_back(piece);
}

Words every_word(const Ini& ini, const PytestArguments& arguments) {
  Words words;
  for (const auto& [key, values] : ini) {
    if (key == "addopts") continue;
    for (const std::string& value : values) add_word(words, value);
  }
  for (const auto& [option, value] : arguments.options) add_word(words, value);
  for (const std::string& operand : arguments.operands) add_word(words, operand);
  add_word(words, environment("DJANGO_SETTINGS_MODULE"));
  sort_distinct(words);
  std::erase(words, "");
  return words;
}

Words plugin_modules(const PytestArguments& arguments) {
  Words plugins = arguments.values("-p");
  const std::string listed = environment("PYTEST_PLUGINS");
  for (const auto name : split(listed, ',')) plugins.emplace_back(trim(name));
  std::erase_if(plugins, [](const std::string& name) { return name.starts_with("no:"); });
  return plugins;
}

Words report_files(const PytestArguments& arguments) {
  Words files;
  for (const char* option : {"--junitxml", "--junit-xml", "--html", "--log-file", "--report-log"}) {
    for (std::string& path : arguments.values(option)) files.push_back(std::move(path));
  }
  return files;
}

// pytest's fnmatch_ex: a pattern is for the base name, or with a '/' for the tail of the path.
bool matches_path(const Words& patterns, std::string_view path) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    if (pattern.find('/') == std::string::npos) return glob_match(pattern, base_name(path));
    return glob_match(concat("*/", pattern), concat("/", path));
  });
}

bool matches_name(const Words& patterns, std::string_view name) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return name.starts_with(pattern) || (is_glob(pattern) && glob_match(pattern, name));
  });
}

}  // namespace

PytestConfig PytestConfig::load(const PytestRoot& root, const std::string& top,
                                const std::string& cwd) {
  Ini ini;
  for (const ConfigValue& value : root.section.items) ini[value.key] = words_of(value);
  apply_overrides(ini, PytestArguments::parse(root.arguments, cwd));

  PytestConfig config;
  config.arguments = ini["addopts"];
  config.arguments.insert(config.arguments.end(), root.arguments.begin(), root.arguments.end());
  const PytestArguments arguments = PytestArguments::parse(config.arguments, cwd);
  apply_overrides(ini, arguments);

  for (const auto& [key, field] : {std::pair{"python_files", &config.python_files},
                                   {"python_classes", &config.python_classes},
                                   {"python_functions", &config.python_functions},
                                   {"norecursedirs", &config.norecursedirs},
                                   {"usefixtures", &config.usefixtures}}) {
    if (ini.contains(key)) *field = ini[key];
  }
  if (!root.file.empty()) config.file = path_within(top, root.file).value_or("");
  Words search_path = ini["pythonpath"];
  const std::string inherited = environment("PYTHONPATH");
  for (const auto entry : split(inherited, ':')) search_path.push_back(resolve_path(cwd, entry));
  config.pythonpath =
      within_top(top, root.file.empty() ? cwd : parent_folder(root.file), search_path);

  Words starts = starting_points(ini["testpaths"], arguments, root.folder, cwd);
  for (std::string& start : starts) {
    if (path_within(start, top)) start = top;
  }
  config.starts = within_top(top, cwd, starts);
  config.ignored = within_top(top, cwd, arguments.values("--ignore"));
  config.ignored_globs = within_top(top, cwd, arguments.values("--ignore-glob"));

  config.plugins = plugin_modules(arguments);
  config.words = every_word(ini, arguments);
  config.reports = within_top(top, cwd, report_files(arguments));
  config.django_settings = environment("DJANGO_SETTINGS_MODULE");
  for (const Words& named : {ini["DJANGO_SETTINGS_MODULE"], arguments.values("--ds")}) {
    if (!named.empty()) config.django_settings = named.back();
  }
  config.doctest_modules = arguments.has("--doctest-modules");
  if (arguments.has("--doctest-glob")) config.doctest_globs = arguments.values("--doctest-glob");
  return config;
}

bool PytestConfig::visits(std::string_view path) const {
  // Walks up from the file: what lies between it and a starting point must not be shut out.
  for (std::string_view step = path; !contains(starts, step); step = folder_of(step)) {
    const auto matches = [&](const std::string& glob) { return glob_match(glob, step); };
    if (step.empty() || contains(ignored, step) || std::ranges::any_of(ignored_globs, matches) ||
        (step.size() < path.size() && matches_path(norecursedirs, step))) {
      return false;
    }
  }
  return true;
}

bool PytestConfig::is_test_file_name(std::string_view path) const {
  return path.ends_with(".py") && (matches_path(python_files, path) || contains(starts, path));
}

bool PytestConfig::is_doctest_text(std::string_view path) const {
  const bool is_prose = path.ends_with(".txt") || path.ends_with(".rst");
  return !path.ends_with(".py") &&
         (matches_path(doctest_globs, path) || (is_prose && contains(starts, path)));
}

bool PytestConfig::is_test_class_name(std::string_view name) const {
  return matches_name(python_classes, name);
}

bool PytestConfig::is_test_function_name(std::string_view name) const {
  return matches_name(python_functions, name);
}

}  // namespace gk
