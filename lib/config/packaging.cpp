#include "config/packaging.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/word_set.hpp"
#include "config/document.hpp"
#include "config/pytest_root.hpp"

namespace gk {
namespace {

std::optional<ConfigValue> parse_if_sound(std::string_view path, std::string_view content) {
  try {
    return parse_config(path, content);
  } catch (const Error&) {
    return std::nullopt;
  }
}

// Tools that never run inside a test session. Coverage and tox do, so they are not here.
// An ini section may be "flake8", "tool:isort", "mypy-pkg.*" or "pylint.MASTER".
bool is_bystander(std::string_view name) {
  static const WordSet tools(
      "autoflake autopep8 bandit basedpyright black bumpver bumpversion check-manifest "
      "check-wheel-contents cibuildwheel codespell commitizen darglint deptry doc8 docformatter "
      "flake8 gerenuk git-cliff importlinter interrogate isort mdformat mypy pep8 pycln "
      "pycodestyle pydoclint pydocstyle pylint pyproject-fmt pyrefly pyright pytype refurb ruff "
      "rut scriv semantic_release tbump tomlsort towncrier ty typos vulture yapf");
  if (name.starts_with("tool:")) name = cut(name, ':').second;
  return tools.has(name) || tools.has(name.substr(0, name.find_first_of("-.:")));
}

bool is_descriptive(std::string_view key) {
  static const WordSet keys(
      "author author_email authors classifiers description documentation homepage keywords license "
      "license-files license_file license_files long_description long_description_content_type "
      "maintainer maintainer_email maintainers project_urls readme repository url urls");
  return keys.has(key);
}

// `where` is the dotted name of the table that holds `key`.
bool can_matter(std::string_view where, std::string_view key) {
  if (where.empty() || where == "tool") return !is_bystander(key);
  const bool is_metadata = where == "project" || where == "tool.poetry" || where == "metadata";
  return !is_metadata || !is_descriptive(key);
}

// One line for each value, and one for each table or list, as even an empty [pytest] counts.
void append_canonical(const ConfigValue& parent, const std::string& where, std::string& out) {
  for (const ConfigValue& value : parent.items) {
    if (!can_matter(where, value.key)) continue;
    const std::string name = concat(where, where.empty() ? "" : ".", value.key);
    if (name != "tool") {
      out += concat(name, " ", std::to_string(static_cast<int>(value.kind)), " ",
                    std::to_string(value.text.size()), " ", value.text, "\n");
    }
    append_canonical(value, name, out);
  }
}

void add_entry_point(std::vector<EntryPoint>& found, std::string_view group, std::string_view name,
                     std::string_view target) {
  std::string bare(cut(target, '[').first);
  std::erase(bare, ' ');
  if (bare.empty()) return;
  found.push_back({concat(group == "gui_scripts" ? "console_scripts" : group), concat(trim(name)),
                   std::move(bare)});
}

void add_table(std::vector<EntryPoint>& found, std::string_view group,
               const std::vector<ConfigValue>& entries) {
  for (const ConfigValue& entry : entries) {
    // Poetry also takes {reference = "pkg:main"} and {callable = "pkg:main"}.
    const ConfigValue* target = entry.find({"reference"});
    if (target == nullptr) target = entry.find({"callable"});
    add_entry_point(found, group, entry.key, target == nullptr ? entry.text : target->text);
  }
}

}  // namespace

bool is_config_file(std::string_view path) { return contains(kPytestConfigNames, base_name(path)); }

bool may_have_entry_points(std::string_view path) {
  const std::string_view name = base_name(path);
  return name == "pyproject.toml" || name == "setup.cfg";
}

std::vector<EntryPoint> entry_points(std::string_view path, std::string_view content) {
  std::vector<EntryPoint> found;
  if (!may_have_entry_points(path)) return found;
  const auto document = parse_if_sound(path, content);
  if (!document) return found;

  add_table(found, "console_scripts", document->items_of({"project", "scripts"}));
  add_table(found, "console_scripts", document->items_of({"project", "gui-scripts"}));
  add_table(found, "console_scripts", document->items_of({"tool", "poetry", "scripts"}));
  for (const ConfigValue& group : document->items_of({"project", "entry-points"})) {
    add_table(found, group.key, group.items);
  }
  for (const ConfigValue& group : document->items_of({"tool", "poetry", "plugins"})) {
    add_table(found, group.key, group.items);
  }
  for (const ConfigValue& group : document->items_of({"options.entry_points"})) {
    for (const auto line : split(group.text, '\n')) {
      const auto [name, target] = cut(line, '=');
      add_entry_point(found, group.key, name, target);
    }
  }
  return found;
}

std::optional<std::string> test_relevant_part(std::string_view path, std::string_view content) {
  const auto document = parse_if_sound(path, content);
  if (!document) return std::nullopt;
  std::string canonical;
  append_canonical(*document, "", canonical);
  return canonical;
}

}  // namespace gk
