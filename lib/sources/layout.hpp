// Which folders are packages or import roots, and so what a file's module is called.
#pragma once

#include <string>
#include <string_view>

#include "base/id_map.hpp"
#include "project/workspace.hpp"

namespace gk {

class Layout {
 public:
  explicit Layout(Workspace& workspace);

  [[nodiscard]] bool is_package(std::string_view folder) const;
  // The top, the root, pytest's pythonpath, src/, and any folder with packaging files.
  [[nodiscard]] bool is_import_root(std::string_view folder) const;
  // The first folder above `path` that is not a package.
  [[nodiscard]] std::string_view base_folder(std::string_view path) const;
  // Dotted, from the nearest import root. `path` is a Python file or a folder.
  [[nodiscard]] std::string module_name(std::string_view path) const;
  // What pytest imports it as: dotted, from its base folder.
  [[nodiscard]] std::string import_name(std::string_view path) const;

 private:
  IdMap packages_;
  IdMap roots_;
};

}  // namespace gk
