// One project as a command sees it: where it is, its configuration, its files and its cache.
// Inside lib/, paths are relative to the top; records hold them relative to the root.
#pragma once

#include <future>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/pytest_config.hpp"
#include "config/settings.hpp"
#include "project/location.hpp"
#include "store/blob_store.hpp"
#include "store/sealed.hpp"
#include "store/snapshot.hpp"
#include "stream/records.hpp"

namespace gk {

class Stream;
struct Listing;

class Workspace {
 public:
  // The project that a stream's `begin` names; with none, the one around the current folder, in
  // git or not. Flags that `begin` carries (granularity, references, ...) override the settings.
  static Workspace open(const Stream& stream);
  static Workspace open(const record::Begin& begin);

  // Fills in the fields of `begin` by which later stages find this workspace and its snapshot.
  void describe(record::Begin& begin) const;
  [[nodiscard]] const Location& location() const { return location_; }

  [[nodiscard]] const std::string& top() const;   // absolute; the root itself outside git
  [[nodiscard]] const std::string& root() const;  // pytest's rootdir, relative to the top
  [[nodiscard]] std::string root_folder() const;  // absolute
  [[nodiscard]] const std::string& cache_folder() const;
  [[nodiscard]] const Settings& settings() const;
  [[nodiscard]] const PytestConfig& pytest() const;

  [[nodiscard]] std::string to_record_path(std::string_view path) const;
  [[nodiscard]] std::string from_record_path(std::string_view path) const;

  // The one that `begin` names if the cache still has it, else a new one.
  const Snapshot& snapshot();
  // A new one, of these files.
  const Snapshot& take_snapshot(const Listing& listing);
  BlobStore& store();  // flushed, at the latest, when the workspace ends

  // The file as it is on disk now. Safe from many threads.
  [[nodiscard]] std::optional<std::string> read(std::string_view path) const;
  // The same, for what may be kept under the snapshot's name. "" if it cannot be read.
  [[nodiscard]] std::string read_checked(const SnapshotFile& file);
  // Whether one of those had been saved again since the snapshot.
  [[nodiscard]] bool has_drifted() const { return has_drifted_; }
  // The contents that the `old` fields of `file` records name, in one batch. A field is "git:" and
  // a blob id, or the hex of a content digest, which the store may hold for configuration files.
  std::vector<std::optional<std::string>> read_old(const std::vector<std::string>& versions);
  // Puts the file's content in the store, where `read_old` finds it by its digest.
  void keep(const SnapshotFile& file);

  // Small derived results that one stage leaves for the next; only the latest few are kept.
  void leave(const Digest& key, std::string_view bytes);
  [[nodiscard]] std::optional<std::string> pick_up(const Digest& key) const;

  // Linked graphs are large, so one is written in the background, until the workspace ends.
  void keep_graph(const Digest& key, std::string bytes);
  [[nodiscard]] std::optional<Sealed> kept_graph(const Digest& key) const;

 private:
  Location location_;
  std::string root_;
  Settings settings_;
  PytestConfig pytest_;
  std::optional<Digest> named_snapshot_;
  std::optional<Snapshot> snapshot_;
  std::unique_ptr<BlobStore> store_;
  bool has_drifted_ = false;
  std::future<void> keeping_graph_;
};

}  // namespace gk
