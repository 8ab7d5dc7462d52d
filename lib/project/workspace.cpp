#include "project/workspace.hpp"

#include <atomic>

#include "base/build.hpp"
#include "base/error.hpp"
#include "base/paths.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "config/pytest_root.hpp"
#include "git/git.hpp"
#include "project/listing.hpp"
#include "store/shelf.hpp"
#include "stream/stream.hpp"

namespace gk {
namespace {

// Enough for several runs at once.
constexpr std::size_t kSnapshotsKept = 4;
constexpr std::size_t kResultsKept = 12;
constexpr std::size_t kGraphsKept = 4;

Shelf snapshots(const Location& location) {
  return {join_path(location.cache, "snapshots"), kSnapshotsKept};
}

Shelf results(const Location& location) {
  return {join_path(location.cache, "results"), kResultsKept};
}

Shelf graphs(const Location& location) {
  return {join_path(location.cache, "graphs"), kGraphsKept};
}

std::string cache_outside_git(const std::string& top) {
  std::string home = environment("XDG_CACHE_HOME");
  if (!home.starts_with('/')) home = concat(environment("HOME"), "/.cache");
  return concat(home, "/gerenuk/", digest(top).hex());
}

std::string starting_folder(const record::Begin& begin) {
  const std::string& named = begin.cwd.empty() ? begin.root : begin.cwd;
  if (named.empty()) return current_folder();
  if (const auto folder = real_path(named); folder && is_folder(*folder)) return *folder;
  throw Error(concat("the stream is about ", named, ", which is not a folder here"),
              "run gk-diff again in the project");
}

// The cache may not exist yet, but the folders above it may be symlinks.
std::string real_prefix(const std::string& path) {
  if (const auto real = real_path(path)) return *real;
  return resolve_path(real_prefix(parent_folder(path)), base_name(path));
}

Location locate(const record::Begin& begin, const std::string& cwd, const std::string& root) {
  if (!begin.top.empty() && !begin.cache.empty()) return {cwd, begin.top, begin.cache, begin.git};
  git::Repository repository = git::find_repository(cwd);
  Location location{cwd, repository.top, repository.cache, true};
  if (repository.top.empty()) {
    // With `-c /dev/null` the root is no part of the project.
    const std::string& top = path_within(root, cwd) || path_within(cwd, root) ? root : cwd;
    location = {cwd, top, cache_outside_git(top), false, std::move(repository.problem)};
  }
  const std::string moved = environment("GERENUK_CACHE_DIR");
  if (!moved.empty()) location.cache = real_prefix(resolve_path(cwd, moved));
  return location;
}

// In ["uv", "run", "pytest", "-c", "ci.ini"], those after "pytest".
std::vector<std::string> arguments_in(const std::vector<std::string>& command) {
  const auto program = std::ranges::find(command, "pytest", base_name);
  return {program == command.end() ? program : program + 1, command.end()};
}

void apply_flags(const record::Begin& begin, Settings& settings) {
  settings.granularity = begin.granularity.value_or(settings.granularity);
  settings.order = begin.order.value_or(settings.order);
  settings.references = begin.references.value_or(settings.references);
  settings.learn = begin.learn.value_or(settings.learn);
  settings.max_depth = begin.max_depth.value_or(settings.max_depth);
  settings.max_symbols = begin.max_symbols.value_or(settings.max_symbols);
  settings.budget_ms = begin.budget_ms.value_or(settings.budget_ms);
}

}  // namespace

Workspace Workspace::open(const Stream& stream) { return open(stream.begin()); }

Workspace Workspace::open(const record::Begin& begin) {
  const std::string cwd = starting_folder(begin);
  PytestRoot root = find_pytest_root(cwd, begin.pytest_args);

  Workspace workspace;
  workspace.location_ = locate(begin, cwd, root.folder);
  const std::string& top = workspace.top();
  const auto within_top = [&](const std::string& path) {
    return path_within(top, path).value_or("");
  };
  workspace.settings_ = Settings::load(top, resolve_path(top, within_top(root.folder)));
  apply_flags(begin, workspace.settings_);
  if (auto arguments = arguments_in(workspace.settings_.pytest_command); !arguments.empty()) {
    arguments.insert(arguments.end(), begin.pytest_args.begin(), begin.pytest_args.end());
    root = find_pytest_root(cwd, arguments);
  }
  workspace.root_ = within_top(root.folder);
  workspace.pytest_ = PytestConfig::load(root, top, cwd);
  workspace.named_snapshot_ = Digest::from_hex(begin.snapshot);
  return workspace;
}

void Workspace::describe(record::Begin& begin) const {
  begin.version = version();
  begin.root = root_folder();
  begin.top = top();
  begin.cwd = location_.cwd;
  begin.cache = location_.cache;
  begin.git = location_.in_git;
  if (snapshot_) begin.snapshot = snapshot_->id().hex();
}

const std::string& Workspace::top() const { return location_.top; }
const std::string& Workspace::root() const { return root_; }
std::string Workspace::root_folder() const { return resolve_path(top(), root_); }
const std::string& Workspace::cache_folder() const { return location_.cache; }
const Settings& Workspace::settings() const { return settings_; }
const PytestConfig& Workspace::pytest() const { return pytest_; }

std::string Workspace::to_record_path(std::string_view path) const {
  return root_.empty() ? std::string(path) : relative_path(root_, path);
}

std::string Workspace::from_record_path(std::string_view path) const {
  return path.starts_with('/') ? relative_path(top(), resolve_path("", path))
                               : resolve_path(root_, path);
}

const Snapshot& Workspace::snapshot() {
  if (!snapshot_ && named_snapshot_) {
    snapshot_ = Snapshot::from_bytes(snapshots(location_).get(*named_snapshot_).value_or(""));
  }
  return snapshot_ ? *snapshot_ : take_snapshot(Listing::of(location_));
}

const Snapshot& Workspace::take_snapshot(const Listing& listing) {
  const Shelf shelf = snapshots(location_);
  const Snapshot earlier = Snapshot::from_bytes(shelf.newest().value_or("")).value_or(Snapshot());
  const Snapshot& taken = snapshot_.emplace(Snapshot::take(top(), listing.files, earlier));
  if (taken.is_news()) shelf.put(taken.id(), taken.bytes());
  return taken;
}

BlobStore& Workspace::store() {
  if (!store_) store_ = std::make_unique<BlobStore>(join_path(location_.cache, "blobs"));
  return *store_;
}

std::optional<std::string> Workspace::read(std::string_view path) const {
  return read_file(join_path(top(), path));
}

std::string Workspace::read_checked(const SnapshotFile& file) {
  std::string bytes = read(file.path).value_or("");
  if (!file.is_as_on_disk(top())) std::atomic_ref(has_drifted_).store(true);
  return bytes;
}

std::vector<std::optional<std::string>> Workspace::read_old(
    const std::vector<std::string>& versions) {
  std::vector<std::optional<std::string>> contents(versions.size());
  std::vector<std::size_t> in_git;
  std::vector<std::string> ids;
  for (std::size_t i = 0; i < versions.size(); ++i) {
    if (versions[i].starts_with("git:") && location_.in_git) {
      in_git.push_back(i);
      ids.emplace_back(cut(versions[i], ':').second);
    } else if (const auto key = Digest::from_hex(versions[i])) {
      const auto kept = store().find(*key);
      if (kept && digest(*kept) == *key) contents[i] = *kept;
    }
  }
  auto blobs = git::read_blobs(top(), ids);
  for (std::size_t i = 0; i < blobs.size(); ++i) contents[in_git[i]] = std::move(blobs[i]);
  return contents;
}

void Workspace::keep(const SnapshotFile& file) {
  if (file.size > kHugeFileSize || store().find(file.content)) return;
  auto content = read(file.path);
  if (content && digest(*content) == file.content) store().add(file.content, std::move(*content));
}

void Workspace::leave(const Digest& key, std::string_view bytes) {
  results(location_).put(key, bytes);
}

std::optional<std::string> Workspace::pick_up(const Digest& key) const {
  return results(location_).get(key);
}

void Workspace::keep_graph(const Digest& key, std::string bytes) {
  keeping_graph_ = std::async(
      [shelf = graphs(location_), key, bytes = std::move(bytes)] { shelf.put(key, bytes); });
}

std::optional<Sealed> Workspace::kept_graph(const Digest& key) const {
  return graphs(location_).map(key);
}

}  // namespace gk
