#include "impact/catalog.hpp"

#include "base/binary.hpp"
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

std::optional<Catalog> decode(const std::string& bytes) {
  BinaryReader in(bytes);
  Catalog catalog;
  catalog.files.resize(in.count());
  for (CatalogFile& file : catalog.files) {
    file.path = in.text();
    file.module = in.text();
    file.always_import = in.value<std::uint8_t>() != 0;
    file.place = in.value<std::uint32_t>();
    file.symbols_reached = in.value<std::uint32_t>();
    file.highest_module = in.text();
  }
  catalog.tests.resize(in.count());
  for (CatalogTest& test : catalog.tests) {
    test.file = in.value<std::uint32_t>();
    test.name = in.text();
  }
  catalog.supports.resize(in.count());
  for (CatalogSupport& support : catalog.supports) {
    support.symbol = in.text();
    support.file = in.text();
    support.users = in.vector<std::uint32_t>();
  }
  catalog.stores.resize(in.count());
  for (CatalogStore& store : catalog.stores) {
    store = {std::string(in.text()), std::string(in.text()), in.value<std::uint32_t>(),
             in.value<std::uint32_t>()};
  }
  catalog.named_variables = in.texts();
  catalog.named_ignored_files = in.texts();
  return in.finished() ? std::optional(std::move(catalog)) : std::nullopt;
}

}  // namespace

void leave_catalog(Workspace& workspace, const Stream& stream, const Catalog& catalog) {
  BinaryWriter out;
  out.count(catalog.files.size());
  for (const CatalogFile& file : catalog.files) {
    out.text(file.path);
    out.text(file.module);
    out.value(static_cast<std::uint8_t>(file.always_import));
    out.value(file.place);
    out.value(file.symbols_reached);
    out.text(file.highest_module);
  }
  out.count(catalog.tests.size());
  for (const CatalogTest& test : catalog.tests) {
    out.value(test.file);
    out.text(test.name);
  }
  out.count(catalog.supports.size());
  for (const CatalogSupport& support : catalog.supports) {
    out.text(support.symbol);
    out.text(support.file);
    out.array(support.users);
  }
  out.count(catalog.stores.size());
  for (const CatalogStore& store : catalog.stores) {
    out.text(store.file);
    out.text(store.qualname);
    out.value(store.first_line);
    out.value(store.last_line);
  }
  out.texts(catalog.named_variables);
  out.texts(catalog.named_ignored_files);
  workspace.leave(catalog_key(workspace, stream), out.bytes());
}

Catalog load_catalog(Workspace& workspace, const Stream& stream) {
  if (const auto bytes = workspace.pick_up(catalog_key(workspace, stream))) {
    if (auto catalog = decode(*bytes)) return std::move(*catalog);
  }
  Analysis analysis(workspace, stream);
  const Search search(analysis.wiring.graph);
  std::vector<bool> will_run(analysis.suite.files.size(),
                             stream.has<record::Verdict>() || stream.begin().mode == "all");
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
