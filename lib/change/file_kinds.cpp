#include "change/file_kinds.hpp"

#include "base/text.hpp"
#include "base/word_set.hpp"

namespace gk {
namespace {

// requirements-dev.txt, constraints.txt, requirements/test.in
bool lists_packages(std::string_view path) {
  const std::string_view name = base_name(path);
  if (!name.ends_with(".txt") && !name.ends_with(".in")) return false;
  return has_substring(name, "requirements") || name.starts_with("constraints") ||
         base_name(folder_of(path)) == "requirements";
}

}  // namespace

bool shapes_environment(std::string_view path) {
  static const WordSet names(
      "setup.py sitecustomize.py usercustomize.py Pipfile .python-version meson.build "
      "CMakeLists.txt Cargo.toml environment.yml environment.yaml pixi.toml uv.toml MANIFEST.in "
      ".gitmodules");
  static const WordSet extensions("lock pth c h cc cpp cxx hpp pyx pxd pxi rs f f90 cu so pyd whl");
  const std::string_view name = base_name(path);
  return names.has(name) || extensions.has(extension_of(name)) || lists_packages(path) ||
         name.starts_with("pylock.");
}

bool is_incidental(std::string_view path) {
  static const WordSet folders(
      ".github .gitlab .circleci .buildkite .azure-pipelines .devcontainer .vscode .idea .zed "
      ".cursor .claude .changeset changelog.d newsfragments LICENSES");
  static const WordSet top_folders("doc docs");
  static const WordSet stems(
      "README LICENSE LICENCE COPYING NOTICE AUTHORS CONTRIBUTORS CONTRIBUTING CHANGELOG CHANGES "
      "HISTORY NEWS TODO CODEOWNERS CITATION Jenkinsfile");
  static const WordSet names(
      ".gitignore .gitattributes .gitkeep .git-blame-ignore-revs .mailmap .editorconfig "
      ".dockerignore .pre-commit-config.yaml .pre-commit-hooks.yaml .gitlab-ci.yml .travis.yml "
      "azure-pipelines.yml appveyor.yml .readthedocs.yml .readthedocs.yaml mkdocs.yml codecov.yml "
      ".codecov.yml renovate.json .flake8 .pylintrc pylintrc ruff.toml .ruff.toml mypy.ini "
      ".mypy.ini pyrightconfig.json .isort.cfg .yamllint .prettierrc .codespellrc .DS_Store "
      "py.typed .coverage coverage.xml");
  static const WordSet prose("md rst adoc");
  static const WordSet debris("pyi pyc swp swo orig rej iml");
  const std::string_view name = base_name(path);
  const bool is_debris = debris.has(extension_of(name)) || name.ends_with('~');
  if (names.has(name) || stems.has(cut(name, '.').first) || is_debris) return true;
  const auto parts = split(folder_of(path), '/');
  if (!parts.empty() && top_folders.has(parts.front())) return true;
  const bool is_prose = prose.has(extension_of(name)) && test_folder_of(path).empty() &&
                        !contains(parts, "templates");
  return is_prose ||
         std::ranges::any_of(parts, [](std::string_view part) { return folders.has(part); });
}

std::string_view test_folder_of(std::string_view path) {
  for (std::size_t start = 0, end = path.find('/'); end != std::string_view::npos;
       start = end + 1, end = path.find('/', start)) {
    const std::string_view name = path.substr(start, end - start);
    if (name == "tests" || name == "test" || name == "testing" || name.ends_with("_tests") ||
        name == "__snapshots__") {
      return path.substr(0, end);
    }
  }
  return {};
}

}  // namespace gk
