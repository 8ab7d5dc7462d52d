// `[tool.gerenuk]`. Paths and globs are written relative to the root and held here relative to the
// top of the repository.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/binary.hpp"

namespace gk {

// One entry of `[tool.gerenuk.links]`: "data/*.csv" = ["shop.prices:load", "tests/test_io.py"].
struct FileLink {
  std::string glob;
  std::vector<std::string> readers;  // as written: symbols, modules, or paths relative to the root

  GK_MEMBERS(glob, readers)

  [[nodiscard]] bool covers(std::string_view path) const;
};

struct Settings {
  std::string base;
  std::vector<std::string> pytest_command;
  std::vector<std::string> ignore_paths;       // globs or folders whose changes are inert
  std::vector<std::string> ignore_decorators;  // globs of decorators that register nothing
  std::vector<std::string> source_dirs;        // empty: everything
  std::vector<FileLink> links;
  std::vector<std::string> audit_ignore;  // globs of symbols, as written
  std::string granularity = "symbol";
  std::string order = "foundations";
  std::string references = "index";
  bool learn = true;
  bool plugin = true;  // off where pytest runs out of its reach, as in a container
  std::int64_t max_depth = 50;
  std::int64_t max_symbols = 2000;
  std::int64_t budget_ms = 60000;

  GK_MEMBERS(base, pytest_command, ignore_paths, ignore_decorators, source_dirs, links,
             audit_ignore, granularity, order, references, learn, plugin, max_depth, max_symbols,
             budget_ms)

  // From the nearest pyproject.toml, between `root` and `top` (both absolute), that has the table.
  // Throws on an unknown or ill-typed setting.
  static Settings load(const std::string& top, const std::string& root);

  [[nodiscard]] bool ignores(std::string_view path) const;
  [[nodiscard]] bool is_linked(std::string_view path) const;
  [[nodiscard]] bool analyses(std::string_view path) const;  // source_dirs
};

// Whether a glob from the settings matches `path` or a folder above it. `*` crosses folders, and
// `**/` also matches none.
bool setting_matches(std::string_view glob, std::string_view path);

}  // namespace gk
