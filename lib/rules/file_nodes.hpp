// The project's files and folders as nodes, and the way from a name to them.
#pragma once

#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "rules/wiring.hpp"

namespace gk {

// How sure we are that a test reads a file. Each implies those before it.
enum class Access : std::uint8_t {
  kMaybe,  // a change to the file selects the test
  kRead,   // and so does a change to what the file names
  kNamed,  // and we take it that we know who reads the file
  kCount,
};

class FileNodes {
 public:
  using Id = std::uint32_t;

  struct Entry {
    std::string_view path;
    const SnapshotFile* file = nullptr;  // null for a folder or a deleted file
    bool is_folder = false;
    Id next_named = kNone;
    Id first_child = kNone;
    Id next_child = kNone;
  };

  explicit FileNodes(Wiring& wiring);

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] Id find(std::string_view path) const { return paths_.find(hash64(path)); }
  [[nodiscard]] Chain<Entry, &Entry::next_named, false> named(std::string_view base) const {
    return {&entries_, names_.find(hash64(base))};
  }
  [[nodiscard]] std::span<const Id> with_extension(std::string_view extension) const;
  [[nodiscard]] std::optional<Id> entry_at(NodeId node) const;

  [[nodiscard]] NodeId node(Id id, Access access) const {
    return first_node_ + id * static_cast<NodeId>(Access::kCount) + static_cast<NodeId>(access);
  }
  // The node, wired to those that it implies: for a folder, the same of each data file below it.
  NodeId use(Id id, Access access);
  [[nodiscard]] bool is_used(Id id, Access access) const {
    return wiring_.is_wired(node(id, access));
  }
  // For a folder: the Python files below it, as text and as code.
  NodeId sources_below(Id id);
  NodeId modules_below(Id id);

  // The data files that have become read since the last call.
  std::vector<Id> take_newly_read() { return std::exchange(newly_read_, {}); }

 private:
  Id add(std::string_view path, bool is_folder);

  Wiring& wiring_;
  std::vector<Entry> entries_;
  IdMap paths_;
  IdMap names_;
  IdMap extension_ids_;
  std::vector<std::vector<Id>> extensions_;
  NodeId first_node_ = 0;
  std::vector<Id> newly_read_;
};

}  // namespace gk
