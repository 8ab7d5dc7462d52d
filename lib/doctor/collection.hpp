// What the project's own pytest collects, started as a run would start it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plan/launch.hpp"

namespace gk {

struct LoadedModule {
  std::string name;
  std::string file;  // absolute

  static void fields(auto& self, auto&& field) {
    field("name", self.name);
    field("file", self.file);
  }
};

// As witness.py reports it. pytest's own listing gives only `tests`, `errors` and `skipped`.
struct Collection {
  std::string python;  // versions
  std::string pytest;
  bool can_learn = false;
  std::string root;                // absolute
  std::vector<std::string> tests;  // without parameters, before -k and -m
  std::vector<std::string> errors;
  std::vector<std::string> skipped;   // files and folders
  std::vector<LoadedModule> modules;  // top-level ones

  static void fields(auto& self, auto&& field) {
    field("python", self.python);
    field("pytest", self.pytest);
    field("can_learn", self.can_learn);
    field("root", self.root);
    field("tests", self.tests);
    field("errors", self.errors);
    field("skipped", self.skipped);
    field("modules", self.modules);
  }
};

struct CollectionAttempt {
  std::optional<Collection> collection;
  std::string failure;         // if there is none: pytest's last words
  bool plugin_failed = false;  // to be found, or to be imported
};

// `launch` loads our plugin. Bytecode, pytest's cache and reports stay out of the work tree.
CollectionAttempt collect_with_pytest(const Workspace& workspace, Launch launch,
                                      const std::vector<std::string>& arguments);

// For a pytest that can load no plugin of ours: reads what it prints.
CollectionAttempt list_with_pytest(const Workspace& workspace, Launch launch,
                                   std::vector<std::string> arguments);

}  // namespace gk
