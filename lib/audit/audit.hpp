// The job of gk-audit.
#pragma once

#include <string>
#include <vector>

#include "audit/survey.hpp"

namespace gk {

struct Audit {
  std::vector<record::Finding> findings;
  std::vector<record::Unaudited> unaudited;
  std::size_t files = 0;
  std::size_t symbols = 0;
};

// The folder from which to open the project that these paths, as the user gave them, belong to.
std::string project_folder(const std::vector<std::string>& paths);

// Of files and folders as the user gave them; with none, of all that is below the root.
Audit audit_paths(Workspace& workspace, const std::vector<std::string>& paths,
                  AuditOptions options);

// What the stream's change left dead, or added dead.
Audit audit_change(Workspace& workspace, const Stream& stream, AuditOptions options);

}  // namespace gk
