#include "git/diff.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "git/git.hpp"

namespace gk::git {
namespace {

Version version_of(std::string_view mode, std::string_view id) {
  const bool unread = id.find_first_not_of('0') == std::string_view::npos;
  return {kind_of_mode(mode), unread ? "" : std::string(id)};
}

// Where git has not said, only the disk can.
Kind kind_on_disk(const std::string& path) {
  const auto status = link_status(path);
  if (!status || status->is_folder()) return Kind::kAbsent;
  if (status->is_link()) return Kind::kLink;
  return status->is_executable() ? Kind::kExecutable : Kind::kFile;
}

std::string c_quoted(std::string_view path) {
  std::string quoted = "\"";
  for (const char c : path) {
    if (c == '"' || c == '\\' || c == '\n') quoted += '\\';
    quoted += c == '\n' ? 'n' : c;
  }
  return quoted + "\"\n";
}

// git hashes the files itself, so line-end conversion and clean filters count as they would in a
// commit. If it fails, the ids stay unknown and the files count as changed.
void identify_files(const std::string& top, Differences& differences) {
  std::vector<Version*> unread;
  std::string request;
  for (auto& [path, difference] : differences) {
    auto& [before, after, untracked] = difference;
    if (!is_regular(before.kind) || !is_regular(after.kind) || !after.id.empty()) continue;
    if (!is_file(join_path(top, path))) continue;
    unread.push_back(&after);
    request += c_quoted(path);
  }
  if (unread.empty()) return;
  const Outcome hashed = run_command(command(top, {"hash-object", "--stdin-paths"}, request));
  const auto ids = split(hashed.output, '\n');
  for (std::size_t i = 0; i < std::min(ids.size(), unread.size()); ++i) unread[i]->id = ids[i];
}

void identify_links(const std::string& top, Differences& differences) {
  std::vector<Differences::value_type*> unread;
  std::vector<std::string> ids;
  for (auto& entry : differences) {
    const auto& [before, after, untracked] = entry.second;
    if (before.kind != Kind::kLink || after.kind != Kind::kLink || !after.id.empty()) continue;
    unread.push_back(&entry);
    ids.push_back(before.id);
  }
  const auto targets = read_blobs(top, ids);
  for (std::size_t i = 0; i < unread.size(); ++i) {
    if (targets[i] == read_link(join_path(top, unread[i]->first))) {
      unread[i]->second.after.id = ids[i];
    }
  }
}

}  // namespace

Differences suspected_differences(const std::string& top, const std::string& commit) {
  const std::string output =
      checked(run_command(command(top, {"diff-index", "--raw", "-z", "--no-renames",
                                        "--ignore-submodules=none", commit, "--"})));
  Differences differences;
  const auto parts = split(output, '\0');  // ":MODE MODE ID ID STATUS", then the path
  for (std::size_t i = 0; i < parts.size(); i += 2) {
    const auto fields = split(parts[i].substr(1), ' ');
    if (fields.size() != 5 || i + 1 == parts.size()) {
      throw Error(concat("cannot read git diff-index's line '", parts[i], "'"));
    }
    differences[std::string(parts[i + 1])] = {version_of(fields[0], fields[2]),
                                              version_of(fields[1], fields[3])};
  }
  return differences;
}

Differences confirm_differences(const std::string& top, Differences suspected,
                                const std::vector<HiddenFile>& hidden,
                                const std::vector<std::string>& untracked) {
  for (const HiddenFile& file : hidden) {
    const Kind kind = kind_on_disk(join_path(top, file.path));
    if (kind == Kind::kAbsent && file.may_be_absent) continue;
    suspected.try_emplace(file.path, Difference{file.indexed}).first->second.after = {kind};
  }
  for (const std::string& path : untracked) {
    Difference& difference = suspected[path];  // already there after `git rm --cached`
    difference.after = {kind_on_disk(join_path(top, path))};
    difference.untracked = true;
  }
  identify_files(top, suspected);
  identify_links(top, suspected);
  std::erase_if(suspected, [](const auto& entry) {
    const auto& [before, after, is_untracked] = entry.second;
    // A submodule with uncommitted edits keeps its id.
    return before.kind == after.kind && before.id == after.id && before.kind != Kind::kSubmodule;
  });
  return suspected;
}

}  // namespace gk::git
