#include "store/shelf.hpp"

#include <functional>

#include "base/files.hpp"
#include "base/text.hpp"

namespace gk {

void Shelf::put(const Digest& key, std::string_view bytes) const {
  const std::string path = join_path(folder_, key.hex());
  if (!write_sealed(path, bytes)) return;
  std::vector<std::string> others = newest_first();
  std::erase(others, path);
  for (std::size_t i = capacity_ - 1; i < others.size(); ++i) remove_file(others[i]);
}

std::optional<std::string> Shelf::get(const Digest& key) const {
  return read_sealed(join_path(folder_, key.hex()));
}

std::optional<Sealed> Shelf::map(const Digest& key) const {
  return map_sealed(join_path(folder_, key.hex()));
}

std::optional<std::string> Shelf::newest() const {
  const auto paths = newest_first();
  return paths.empty() ? std::nullopt : read_sealed(paths[0]);
}

std::vector<std::string> Shelf::newest_first() const {
  std::vector<std::pair<std::int64_t, std::string>> dated;
  for (const std::string& name : list_folder(folder_)) {
    std::string path = join_path(folder_, name);
    const auto status = Digest::from_hex(name) ? link_status(path) : std::nullopt;
    if (status) dated.emplace_back(status->modified, std::move(path));
  }
  std::ranges::sort(dated, std::greater());
  std::vector<std::string> paths;
  paths.reserve(dated.size());
  for (auto& [time, path] : dated) paths.push_back(std::move(path));
  return paths;
}

}  // namespace gk
