#include "config/pytest_root.hpp"

#include <optional>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "config/pytest_arguments.hpp"

namespace gk {
namespace {

// Nothing if pytest passes over the file.
std::optional<ConfigValue> section_in(const std::string& path) {
  const auto document = read_config(path);
  if (!document) return std::nullopt;
  const std::string_view name = base_name(path);
  const bool is_pytests_own = name.starts_with("pytest.") || name.starts_with(".pytest.");
  const ConfigValue* section = nullptr;
  if (name.ends_with(".cfg")) {
    section = document->find({"tool:pytest"});
  } else if (is_pytests_own || !name.ends_with(".toml")) {
    section = document->find({"pytest"});
  } else {
    section = document->find({"tool", "pytest", "ini_options"});
    if (section == nullptr && !document->items_of({"tool", "pytest"}).empty()) {
      section = document->find({"tool", "pytest"});
    }
  }
  if (section != nullptr) return *section;
  return is_pytests_own ? std::optional(ConfigValue()) : std::nullopt;
}

std::optional<std::string> nearest_with(const std::string& start, std::string_view name) {
  for (std::string folder = start; !folder.empty(); folder = parent_folder(folder)) {
    if (is_file(resolve_path(folder, name))) return folder;
  }
  return std::nullopt;
}

std::optional<PytestRoot> search_upward(const std::string& start) {
  for (std::string folder = start; !folder.empty(); folder = parent_folder(folder)) {
    for (const std::string_view name : kPytestConfigNames) {
      std::string file = resolve_path(folder, name);
      if (auto section = section_in(file)) return PytestRoot{folder, file, std::move(*section)};
    }
  }
  if (const auto folder = nearest_with(start, "pyproject.toml")) return PytestRoot{*folder};
  return std::nullopt;
}

std::string common_ancestor(std::string folder, const std::string& other) {
  while (!path_within(folder, other)) folder = parent_folder(folder);
  return folder;
}

PytestRoot search(const std::string& cwd, std::vector<std::string> folders) {
  for (std::string& path : folders) {
    if (!is_folder(path)) path = parent_folder(path);
  }
  std::string ancestor = folders.empty() ? cwd : folders[0];
  for (const std::string& folder : folders) ancestor = common_ancestor(ancestor, folder);

  if (auto root = search_upward(ancestor)) return std::move(*root);
  if (const auto folder = nearest_with(ancestor, "setup.py")) return {*folder};
  for (const std::string& folder : folders) {
    if (auto root = search_upward(folder)) return std::move(*root);
  }
  const std::string shared = common_ancestor(cwd, ancestor);
  return {shared == "/" ? ancestor : shared};
}

PytestRoot named_by_option(const std::string& file) {
  if (!file_status(file)) throw Error(concat("pytest's -c names ", file, ", which does not exist"));
  return {parent_folder(file), file, section_in(file).value_or(ConfigValue())};
}

}  // namespace

PytestRoot find_pytest_root(const std::string& cwd, const std::vector<std::string>& arguments) {
  std::vector<std::string> words = shell_split(environment("PYTEST_ADDOPTS"));
  words.insert(words.end(), arguments.begin(), arguments.end());
  const PytestArguments parsed = PytestArguments::parse(words, cwd);

  PytestRoot root = parsed.has("-c")
                        ? named_by_option(resolve_path(cwd, parsed.values("-c").back()))
                        : search(cwd, parsed.paths(cwd));
  if (parsed.has("--rootdir")) root.folder = resolve_path(cwd, parsed.values("--rootdir").back());
  if (!is_folder(root.folder)) {
    throw Error(concat("pytest's --rootdir names ", root.folder, ", which is not a folder"));
  }
  root.folder = real_path(root.folder).value_or(root.folder);
  root.arguments = std::move(words);
  return root;
}

}  // namespace gk
