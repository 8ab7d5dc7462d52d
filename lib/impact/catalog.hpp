// The tests that the analysis knows, as the stages after gk-closure need them.
// Paths and node ids are relative to the root.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/binary.hpp"

namespace gk {

class Stream;
class Workspace;

struct CatalogFile {
  std::string path;
  std::string module;  // its dotted name
  // Importing it changes state that other tests share, so pytest may never ignore it.
  bool always_import = false;
  // Its place in the run, lowest first, and what that rests on. Zero where no order was needed.
  std::uint32_t place = 0;
  std::uint32_t symbols_reached = 0;
  std::string highest_module;  // the least foundational module that it reaches

  GK_MEMBERS(path, module, always_import, place, symbols_reached, highest_module)
};

struct CatalogTest {
  std::uint32_t file = 0;
  std::string name;  // the node id after "path::"

  GK_MEMBERS(file, name)
};

// A fixture or hook that gk-closure named in place of its tests.
struct CatalogSupport {
  std::string symbol;
  std::string file;
  std::vector<std::uint32_t> users;  // indexes of tests

  GK_MEMBERS(symbol, file, users)
};

// A function whose result may outlive a test, and the lines of it that a later test may skip.
struct CatalogStore {
  std::string file;  // relative to the top
  std::string qualname;
  std::uint32_t first_line = 0;
  std::uint32_t last_line = 0;

  GK_MEMBERS(file, qualname, first_line, last_line)

  static void fields(auto& self, auto&& field) {
    field("file", self.file);
    field("qualname", self.qualname);
    field("first_line", self.first_line);
    field("last_line", self.last_line);
  }
};

struct Catalog {
  std::vector<CatalogFile> files;  // sorted by path
  std::vector<CatalogTest> tests;  // by file, then in the order of the source
  std::vector<CatalogSupport> supports;
  std::vector<CatalogStore> stores;  // for --changed to record
  // For the key of --changed: the environment variables, and the files that exist outside the
  // snapshot, that project code names.
  std::vector<std::string> named_variables;
  std::vector<std::string> named_ignored_files;

  GK_MEMBERS(files, tests, supports, stores, named_variables, named_ignored_files)

  [[nodiscard]] std::string node_id(const CatalogTest& test) const {
    return files[test.file].path + "::" + test.name;
  }
};

// The one that gk-closure left for this stream, or a new one with every file placed.
Catalog load_catalog(Workspace& workspace, const Stream& stream);
void leave_catalog(Workspace& workspace, const Stream& stream, const Catalog& catalog);

}  // namespace gk
