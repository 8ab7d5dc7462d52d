#include "plan/ids.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"

namespace gk {
namespace {

// An id in a module that skips itself is a usage error, and then no test runs.
bool may_skip_itself(std::string_view source) {
  constexpr std::array kSigns{"importorskip", "allow_module_level", "SkipTest"};
  return std::ranges::any_of(kSigns,
                             [&](const char* sign) { return source.find(sign) != source.npos; });
}

// From a path relative to the top.
std::string argument(const Workspace& workspace, std::string_view path) {
  const std::string way =
      relative_path(workspace.location().cwd, resolve_path(workspace.top(), path));
  if (way.empty()) return ".";
  return way.starts_with('-') || way.starts_with('@') ? "./" + way : way;
}

std::string whole_suite(const Workspace& workspace) {
  std::vector<std::string> starts = workspace.pytest().starts;
  std::ranges::sort(starts);
  std::vector<std::string> kept;
  std::string text;
  for (const std::string& path : starts) {
    const auto covers = [&](const std::string& folder) { return is_within(path, folder); };
    if (std::ranges::any_of(kept, covers) || !file_status(resolve_path(workspace.top(), path)))
      continue;
    kept.push_back(path);
    text += argument(workspace, path) + '\n';
  }
  return text.empty() ? ".\n" : text;
}

}  // namespace

std::string safe_ids(const Workspace& workspace, const Selection& selection) {
  if (selection.is_all() && selection.shard.count == 1) return whole_suite(workspace);
  std::map<std::string_view, std::vector<std::string_view>> names;
  for (const record::Test& test : selection.tests) {
    const std::string_view id = test.node_id;
    const std::size_t end = std::min(id.find("::"), id.size());
    names[id.substr(0, end)].push_back(id.substr(end));
  }
  std::string text;
  for (const SelectedFile& selected : selection.files) {
    if (selected.tests == 0 && !selected.collect) continue;
    const std::string path = workspace.from_record_path(selected.file->path);
    const std::string file = argument(workspace, path);
    if (file.find_first_of("[\n") != std::string::npos) return whole_suite(workspace);
    if (selected.collect || may_skip_itself(workspace.read(path).value_or(""))) {
      text += file + '\n';
      continue;
    }
    for (const std::string_view name : names[selected.file->path]) text += concat(file, name, "\n");
  }
  return text;
}

}  // namespace gk
