#include "change/changes.hpp"

#include "base/text.hpp"
#include "change/compare.hpp"
#include "change/file_kinds.hpp"
#include "config/packaging.hpp"
#include "sources/facts_cache.hpp"
#include "sources/layout.hpp"

namespace gk {
namespace {

struct EditedSource {
  record::File file;
  std::string path;
  std::optional<Facts> before;
  std::optional<Facts> after;
};

void add_data_change(Stream& stream, const record::File& file) {
  stream.add(record::Change{
      .symbol = file.path, .kind = "data", .status = file.status, .file = file.path});
}

bool configuration_differs(Workspace& workspace, const record::File& file,
                           const std::string& path) {
  const auto before = file.old.empty() ? "" : workspace.read_old({file.old}).front();
  const auto after = file.status == "deleted" ? "" : workspace.read(path);
  if (!before || !after || file.status != "modified") return true;
  const auto relevant = test_relevant_part(path, *after);
  return !relevant || relevant != test_relevant_part(path, *before);
}

// Returns whether the file is Python source, which is left to the caller.
bool classify(Workspace& workspace, Stream& stream, const record::File& file,
              const std::string& path) {
  // Under a test folder, a setup.py or a .c file is a fixture.
  const bool is_fixture = !test_folder_of(path).empty() && path != workspace.pytest().file &&
                          !base_name(path).starts_with("requirements");
  if (workspace.settings().ignores(path)) {
    stream.add(record::Inert{.file = file.path, .why = "ignore-paths"});
  } else if (contains(workspace.pytest().reports, path)) {
    stream.add(record::Inert{.file = file.path, .why = "a report of pytest's"});
  } else if (is_config_file(path) && !is_fixture && configuration_differs(workspace, file, path)) {
    stream.add(record::Verdict{
        .reason = "non_python_changes",
        .file = file.path,
        .detail = concat(file.path, " changes how the project is built or tested"),
        .hint = "nothing to do: selection resumes once this change is part of the base"});
  } else if (shapes_environment(path) && !is_fixture && !is_within(path, "docs")) {
    stream.add(unplaced_file(file.path, "may change what is installed or compiled"));
  } else if (!is_python(path)) {
    add_data_change(stream, file);
  } else if (!workspace.settings().analyses(path)) {
    stream.add(
        record::Verdict{.reason = "unplaced_module",
                        .file = file.path,
                        .detail = concat(file.path, " lies outside source-dirs"),
                        .hint = "add its folder to source-dirs, or the file to ignore-paths"});
  } else {
    return true;
  }
  return false;
}

void load_versions(Workspace& workspace, std::vector<EditedSource>& sources) {
  std::vector<const SnapshotFile*> present;
  std::vector<std::string> versions;
  for (const EditedSource& source : sources) {
    if (const SnapshotFile* file = workspace.snapshot().find(source.path)) present.push_back(file);
    if (!source.file.old.empty()) versions.push_back(source.file.old);
  }
  const auto now = load_facts(workspace, present);
  const auto old = load_old_facts(workspace, versions);
  auto next_now = now.begin();
  auto next_old = old.begin();
  for (EditedSource& source : sources) {
    if (workspace.snapshot().find(source.path) != nullptr) source.after = *next_now++;
    if (!source.file.old.empty()) source.before = *next_old++;
  }
}

void add_source_changes(Stream& stream, const Layout& layout, const EditedSource& source) {
  const record::File& file = source.file;
  if (source.after && source.after->is_opaque()) {
    return stream.add(record::Verdict{
        .reason = "parse_errors",
        .file = file.path,
        .detail = concat(file.path, ":", std::to_string(source.after->problem_line()),
                         " cannot be parsed: ", source.after->problem()),
        .hint = "fix the file; if it is not meant to be Python, add it to ignore-paths"});
  }
  if (!source.before && !file.old.empty()) {
    return stream.add(record::Verdict{
        .reason = "no_old_content",
        .file = file.path,
        .detail = concat("the earlier content of ", file.path, " is no longer at hand"),
        .hint = "nothing to do: the next run has it"});
  }
  const std::string module = layout.module_name(source.path);
  const bool comparable = source.before && source.after && !source.before->is_opaque();
  std::vector<Difference> differences =
      compare(source.before.value_or(Facts()), source.after.value_or(Facts()));
  if (!comparable && file.status == "modified") differences = {{"", "module", "modified", "", 1}};
  if (differences.empty())
    stream.add(record::Inert{.file = file.path, .why = "comments or layout"});
  for (const Difference& difference : differences) {
    stream.add(record::Change{
        .symbol = difference.qualname.empty() ? module : concat(module, ":", difference.qualname),
        .kind = difference.kind,
        .status = difference.status,
        .part = difference.part,
        .file = file.path,
        .line = difference.line});
  }
}

}  // namespace

record::Verdict unplaced_file(const std::string& record_path, std::string_view detail) {
  return {.reason = "non_python_changes",
          .file = record_path,
          .detail = concat(record_path, " ", detail),
          .hint = "name its readers in [tool.gerenuk.links], or add it to ignore-paths"};
}

void add_changes(Workspace& workspace, Stream& stream) {
  if (stream.has<record::Verdict>()) return;
  std::vector<EditedSource> sources;
  for (record::File& file : stream.all<record::File>()) {
    std::string path = workspace.from_record_path(file.path);
    if (workspace.settings().is_linked(path) && !is_python(path) && !is_config_file(path)) {
      add_data_change(stream, file);
    } else if (classify(workspace, stream, file, path)) {
      sources.push_back({std::move(file), std::move(path)});
    }
  }
  if (sources.empty()) return;
  load_versions(workspace, sources);
  const Layout layout(workspace);
  for (const EditedSource& source : sources) add_source_changes(stream, layout, source);
}

}  // namespace gk
