// From impacts to pytest's ids: tests by name, fixtures and hooks by their users.
#include <algorithm>

#include "impact/closure.hpp"
#include "impact/listing.hpp"
#include "impact/seeds.hpp"
#include "impact/test_names.hpp"

namespace gk {
namespace {

class Expander {
 public:
  Expander(Workspace& workspace, Stream& stream) : workspace_(workspace), stream_(stream) {}

  void expand(record::Impact& impact) {
    if (impact.kind == "fixture" || impact.kind == "hook") return expand_support(impact);
    if (impact.kind != "test" && impact.kind != "module") {
      throw Error(concat("an impact's kind cannot be '", impact.kind, "'"),
                  "write test, fixture, hook or module");
    }
    if (impact.file.empty()) impact.file = file_of(cut(impact.symbol, ':').first);
    if (impact.kind == "module") {
      return stream_.add(
          record::Collect{std::move(impact.file), std::move(impact.origin), std::move(impact.via)});
    }
    const auto doctest = impact.symbol.find(kDoctestOpening);
    const std::string_view qualname = doctest != std::string::npos
                                          ? std::string_view(impact.symbol).substr(doctest)
                                          : last_part(impact.symbol, ':');
    add({concat(impact.file, "::", test_name_of(qualname)), std::move(impact.origin),
         std::move(impact.via)});
  }

 private:
  const Catalog& catalog() {
    if (!catalog_) catalog_ = load_catalog(workspace_, stream_);
    return *catalog_;
  }

  void add(const record::Test& test) {
    if (seen_.insert(hash64(test.node_id), 0).second) stream_.add(test);
  }

  std::string file_of(std::string_view module) {
    for (const CatalogFile& file : catalog().files) {
      if (file.module == module || file.module.ends_with(concat(".", module))) return file.path;
    }
    throw Error(concat("no test module is called '", module, "'"),
                "give its path from the root in `file`");
  }

  void expand_support(const record::Impact& impact) {
    TextList via;
    if (impact.symbol != impact.origin && stream_.begin().via) via.push_back(impact.symbol);
    via.append(impact.via);
    const auto add_users = [&](const CatalogSupport& support) {
      for (const std::uint32_t user : support.users)
        add({catalog().node_id(catalog().tests[user]), impact.origin, via});
    };
    const auto known = std::ranges::find_if(catalog().supports, [&](const CatalogSupport& support) {
      return support.symbol == impact.symbol && support.file == impact.file;
    });
    if (known != catalog().supports.end()) return add_users(*known);

    if (!analysis_) {
      analysis_.emplace(workspace_, stream_);
      search_.emplace(analysis_->wiring.graph);
    }
    const std::vector<SymbolId> symbols = symbols_called(*analysis_, impact.symbol, impact.file);
    if (symbols.empty())
      throw Error(concat("the project has no ", impact.kind, " '", impact.symbol, "'"),
                  "write module.path:name");
    for (const SymbolId id : symbols) add_users(list_users(*analysis_, *search_, id));
  }

  Workspace& workspace_;
  Stream& stream_;
  std::optional<Catalog> catalog_;
  std::optional<Analysis> analysis_;  // only for impacts that gk-closure did not prepare
  std::optional<Search> search_;
  IdMap seen_;
};

}  // namespace

void add_tests(Workspace& workspace, Stream& stream) {
  std::vector<record::Impact> impacts = stream.all<record::Impact>();
  Expander expander(workspace, stream);
  for (record::Impact& impact : impacts) expander.expand(impact);
}

}  // namespace gk
