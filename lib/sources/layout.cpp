#include "sources/layout.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace gk {
namespace {

std::string dotted_from(std::string_view root, std::string_view path) {
  if (base_name(path) == "__init__.py" && path != "__init__.py") path = folder_of(path);
  if (path.ends_with(".py")) path.remove_suffix(3);
  std::string name(path.substr(root.empty() ? 0 : root.size() + 1));
  std::ranges::replace(name, '/', '.');
  return name;
}

}  // namespace

Layout::Layout(Workspace& workspace) {
  for (const SnapshotFile& file : workspace.snapshot().files()) {
    const std::string_view name = base_name(file.path);
    if (name == "__init__.py") packages_.insert(hash64(folder_of(file.path)), 0);
    if (name == "pyproject.toml" || name == "setup.py" || name == "setup.cfg" ||
        name == "manage.py") {
      roots_.insert(hash64(folder_of(file.path)), 0);
    }
  }
  roots_.insert(hash64(""), 0);
  roots_.insert(hash64(workspace.root()), 0);
  for (const std::string& folder : workspace.pytest().pythonpath) roots_.insert(hash64(folder), 0);
}

bool Layout::is_package(std::string_view folder) const {
  return packages_.find(hash64(folder)) != IdMap::kAbsent;
}

bool Layout::is_import_root(std::string_view folder) const {
  return roots_.find(hash64(folder)) != IdMap::kAbsent || base_name(folder) == "src";
}

std::string_view Layout::base_folder(std::string_view path) const {
  std::string_view folder = folder_of(path);
  while (!folder.empty() && is_package(folder)) folder = folder_of(folder);
  return folder;
}

std::string Layout::module_name(std::string_view path) const {
  std::string_view root = base_folder(path);
  while (!is_import_root(root)) root = folder_of(root);
  return dotted_from(root, path);
}

std::string Layout::import_name(std::string_view path) const {
  return dotted_from(base_folder(path), path);
}

}  // namespace gk
