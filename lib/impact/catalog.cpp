#include "impact/catalog.hpp"

#include "impact/closure.hpp"
#include "impact/listing.hpp"

namespace gk {
namespace {

// All that the catalog depends on: the snapshot, the options and the change.
Digest catalog_key(Workspace& workspace, const Stream& stream) {
  std::string text =
      concat("catalog", workspace.snapshot().id().hex(), to_json(stream.begin()), workspace.root());
  for (const std::string& argument : workspace.pytest().arguments)
    text.append(argument).push_back('\0');
  for (const Stream::Entry& entry : stream.entries()) {
    if (entry.type == record::File::kType || entry.type == record::Change::kType)
      text += entry.json;
  }
  return digest(text);
}

}  // namespace

void leave_catalog(Workspace& workspace, const Stream& stream, const Catalog& catalog) {
  workspace.leave(catalog_key(workspace, stream), encode(catalog));
}

Catalog load_catalog(Workspace& workspace, const Stream& stream) {
  if (const auto bytes = workspace.pick_up(catalog_key(workspace, stream))) {
    if (auto catalog = decode<Catalog>(*bytes)) return std::move(*catalog);
  }
  Analysis analysis(workspace, stream);
  const Search search(analysis.wiring.graph);
  std::vector<bool> will_run(analysis.suite.files.size(), runs_everything(stream));
  const auto mark = [&](std::string_view path) {
    const std::string own = workspace.from_record_path(path);
    const auto found = std::ranges::lower_bound(analysis.suite.files, own, {}, &TestFile::path);
    if (found != analysis.suite.files.end() && found->path == own)
      will_run[found - analysis.suite.files.begin()] = true;
  };
  for (const record::Test& test : stream.all<record::Test>())
    mark(test.node_id.substr(0, test.node_id.find("::")));
  for (const record::Collect& collect : stream.all<record::Collect>()) mark(collect.file);
  return list_suite(analysis, search, stream, will_run);
}

}  // namespace gk
