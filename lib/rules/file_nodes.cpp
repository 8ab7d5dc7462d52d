#include "rules/file_nodes.hpp"

#include "base/text.hpp"
#include "sources/facts_cache.hpp"

namespace gk {

FileNodes::FileNodes(Wiring& wiring)
    : wiring_(wiring),
      paths_(wiring.workspace.snapshot().files().size() * 2),
      names_(wiring.workspace.snapshot().files().size()) {
  add("", /*is_folder=*/true);
  for (const SnapshotFile& file : wiring.workspace.snapshot().files()) {
    entries_[add(file.path, /*is_folder=*/false)].file = &file;
  }
  for (const EditedFile& file : wiring.program.edited()) add(file.path, /*is_folder=*/false);
  first_node_ = wiring.add_lazy_nodes(entries_.size() * static_cast<std::size_t>(Access::kCount));
}

FileNodes::Id FileNodes::add(std::string_view path, bool is_folder) {
  return paths_.find_or(hash64(path), [&] {
    const Id parent = path.empty() ? kNone : add(folder_of(path), /*is_folder=*/true);
    const auto id = static_cast<Id>(entries_.size());
    entries_.push_back({.path = path, .is_folder = is_folder});
    if (parent == kNone) return id;
    entries_[id].next_child = std::exchange(entries_[parent].first_child, id);
    const std::string_view base = base_name(path);
    const auto [first, is_new] = names_.insert(hash64(base), id);
    if (!is_new) entries_[id].next_named = std::exchange(entries_[first].next_named, id);
    if (!is_folder && contains(base, '.')) {
      const auto [list, is_first] =
          extension_ids_.insert(hash64(last_part(base, '.')), extensions_.size());
      if (is_first) extensions_.emplace_back();
      extensions_[list].push_back(id);
    }
    return id;
  });
}

std::span<const FileNodes::Id> FileNodes::with_extension(std::string_view extension) const {
  const std::uint32_t list = extension_ids_.find(hash64(extension));
  return list == IdMap::kAbsent ? std::span<const Id>() : extensions_[list];
}

std::optional<FileNodes::Id> FileNodes::entry_at(NodeId node) const {
  if (node < first_node_ || node >= this->node(entries_.size(), Access::kMaybe))
    return std::nullopt;
  return (node - first_node_) / static_cast<NodeId>(Access::kCount);
}

NodeId FileNodes::use(Id id, Access access) {
  const NodeId own = node(id, access);
  if (!wiring_.starts_wiring(own)) return own;
  const Entry& entry = entries_[id];
  for (Id child = entry.first_child; child != kNone; child = entries_[child].next_child) {
    if (!is_python(entries_[child].path)) wiring_.edge({own}, use(child, access), Rule::kFile);
  }
  if (entry.is_folder || access == Access::kMaybe) return own;
  wiring_.edge({own}, use(id, static_cast<Access>(static_cast<int>(access) - 1)), Rule::kPart);
  if (access == Access::kRead && entry.file != nullptr && !is_python(entry.path))
    newly_read_.push_back(id);
  return own;
}

NodeId FileNodes::sources_below(Id id) {
  const std::uint64_t key = key_of(Extra::kSourcesBelow, id);
  if (wiring_.find_extra(key) != kNoNode) return wiring_.find_extra(key);
  const NodeId own = wiring_.extra(key);
  for (Id child = entries_[id].first_child; child != kNone; child = entries_[child].next_child) {
    if (entries_[child].is_folder) wiring_.edge({own}, sources_below(child), Rule::kPart);
    if (is_python(entries_[child].path))
      wiring_.edge({own}, node(child, Access::kMaybe), Rule::kSource);
  }
  return own;
}

NodeId FileNodes::modules_below(Id id) {
  const ModuleId module = wiring_.program.find_module(entries_[id].path);
  return module == kNone ? kNoNode : wiring_.module(module, Aspect::kTree);
}

}  // namespace gk
