#include "base/paths.hpp"

#include <array>
#include <climits>
#include <cstdlib>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"

namespace gk {

std::string resolve_path(std::string_view folder, std::string_view path) {
  const std::string whole = path.starts_with('/') ? std::string(path) : join_path(folder, path);
  const bool absolute = whole.starts_with('/');
  std::vector<std::string_view> parts;
  for (const std::string_view part : split(whole, '/')) {
    if (part == ".." && !parts.empty() && parts.back() != "..") {
      parts.pop_back();
    } else if (part != "." && !(part == ".." && absolute)) {
      parts.push_back(part);
    }
  }
  return concat(absolute ? "/" : "", join(parts, "/"));
}

std::string relative_path(std::string_view folder, std::string_view path) {
  const auto from = split(folder, '/');
  const auto to = split(path, '/');
  const auto [left, entered] = std::mismatch(from.begin(), from.end(), to.begin(), to.end());
  std::vector<std::string_view> parts(from.end() - left, "..");
  parts.insert(parts.end(), entered, to.end());
  return join(parts, "/");
}

std::optional<std::string> path_within(std::string_view folder, std::string_view path) {
  std::string way = relative_path(folder, path);
  if (is_within(way, "..")) return std::nullopt;
  return way;
}

std::string parent_folder(std::string_view path) {
  return path == "/" ? "" : resolve_path(path, "..");
}

std::optional<std::string> real_path(const std::string& path) {
  std::array<char, PATH_MAX> buffer{};
  if (realpath(path.c_str(), buffer.data()) == nullptr) return std::nullopt;
  return buffer.data();
}

std::string current_folder() {
  if (auto folder = real_path(".")) return std::move(*folder);
  throw Error("the current folder no longer exists", "change to the project's folder");
}

}  // namespace gk
