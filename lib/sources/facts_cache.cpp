#include "sources/facts_cache.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "facts/extract.hpp"
#include "facts/source.hpp"
#include "stream/meter.hpp"

namespace gk {
namespace {

Digest key_of(const Digest& content, bool python) {
  return {content.high, mix(content.low, python ? 1 : 2)};
}

Digest key_of_old(const std::string& version) {
  return key_of(Digest::from_hex(version).value_or(digest(version)), /*python=*/true);
}

}  // namespace

std::vector<Facts> load_facts(Workspace& workspace, std::span<const SnapshotFile* const> files) {
  BlobStore& store = workspace.store();
  std::vector<Facts> facts(files.size());
  parallel_for(files.size(), 256, [&](std::size_t i) {
    const auto blob = store.find(key_of(files[i]->content, is_python(files[i]->path)));
    if (blob) facts[i] = Facts(*blob);
  });
  std::vector<std::size_t> missing;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (facts[i].defs().empty()) missing.push_back(i);
  }
  // Largest first, so that no core is left with a big file at the end.
  std::ranges::stable_sort(missing, std::greater(), [&](std::size_t i) { return files[i]->size; });
  Meter meter("parsing", missing.size(), "file");
  parallel_for(missing.size(), 1, [&](std::size_t at) {
    const SnapshotFile& file = *files[missing[at]];
    const bool python = is_python(file.path);
    const bool is_huge = file.size > kMaxSourceBytes;
    const std::string bytes = is_huge && !python ? "" : workspace.read_checked(file);
    // Keyed by what was read, so that a file saved since the snapshot cannot poison the cache.
    const Digest key = key_of(is_huge ? file.content : digest(bytes), python);
    facts[missing[at]] =
        Facts(store.add(key, python ? extract_python_facts(bytes) : extract_text_facts(bytes)));
    meter.tick();
  });
  return facts;
}

std::vector<std::optional<Facts>> load_old_facts(Workspace& workspace,
                                                 const std::vector<std::string>& versions) {
  BlobStore& store = workspace.store();
  std::vector<std::optional<Facts>> facts(versions.size());
  std::vector<std::size_t> missing;
  std::vector<std::string> wanted;
  for (std::size_t i = 0; i < versions.size(); ++i) {
    if (const auto blob = store.find(key_of_old(versions[i]))) {
      facts[i] = Facts(*blob);
    } else {
      missing.push_back(i);
      wanted.push_back(versions[i]);
    }
  }
  if (missing.empty()) return facts;
  const auto contents = workspace.read_old(wanted);
  Meter meter("parsing", missing.size(), "earlier file");
  parallel_for(missing.size(), 1, [&](std::size_t at) {
    meter.tick();
    if (!contents[at]) return;
    // After a branch switch, this content was the work tree's a moment ago.
    const auto known = store.find(key_of(digest(*contents[at]), /*python=*/true));
    facts[missing[at]] = Facts(store.add(
        key_of_old(wanted[at]), known ? std::string(*known) : extract_python_facts(*contents[at])));
  });
  return facts;
}

}  // namespace gk
