// The plan that the plugin (lib/plugin/plan.py) carries out. Test paths are relative to the root.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "impact/catalog.hpp"

namespace gk {

// Asks for a journal of the run.
struct JournalRequest {
  std::string folder;
  std::string stamp;
  std::string filter;
  bool learn = false;
  std::vector<CatalogStore> stores;
  std::vector<std::string> files;    // the snapshot, relative to the top
  std::vector<std::int64_t> stamps;  // each file's ctime; 0 for one that is not a regular file

  static void fields(auto& self, auto&& field) {
    field("folder", self.folder);
    field("stamp", self.stamp);
    field("filter", self.filter);
    field("learn", self.learn);
    field("stores", self.stores);
    field("files", self.files);
    field("stamps", self.stamps);
  }
};

struct Plan {
  std::string top;  // absolute, like the root
  std::string root;
  std::vector<std::string> ignore;
  std::vector<std::string> deselect;
  std::vector<std::string> order;    // files
  std::vector<std::string> first;    // tests
  std::vector<std::string> compile;  // if Python refuses one of these, nothing is left out
  std::uint32_t shard = 1;
  std::uint32_t shards = 1;
  bool verify = false;    // leave nothing out, and report failures that would have been
  bool filtered = false;  // the user deselects tests too
  std::optional<JournalRequest> journal;

  [[nodiscard]] bool is_empty() const {
    return ignore.empty() && deselect.empty() && order.empty() && first.empty() && shards == 1 &&
           !verify && !journal;
  }

  static void fields(auto& self, auto&& field) {
    field("top", self.top);
    field("root", self.root);
    field("ignore", self.ignore);
    field("deselect", self.deselect);
    field("order", self.order);
    field("first", self.first);
    field("compile", self.compile);
    field("shard", self.shard);
    field("shards", self.shards);
    field("verify", self.verify);
    field("filtered", self.filtered);
    field("journal", self.journal);
  }
};

}  // namespace gk
