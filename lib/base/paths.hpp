// Arithmetic on paths. Only `real_path` and `current_folder` touch the disk.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gk {

// `path` as seen from `folder`, without "." and with ".." only at the front of a relative result.
// An absolute `path` ignores `folder`. The result for the top of a relative tree is "".
std::string resolve_path(std::string_view folder, std::string_view path);

// The way from `folder` to `path`, which are both absolute or both relative to one place.
std::string relative_path(std::string_view folder, std::string_view path);

// Like `relative_path`, but nothing if `path` lies outside `folder`.
std::optional<std::string> path_within(std::string_view folder, std::string_view path);

// The folder above an absolute path; the one above "/" is "".
std::string parent_folder(std::string_view path);

// Absolute and without symlinks; nothing if there is no such file.
std::optional<std::string> real_path(const std::string& path);

std::string current_folder();

}  // namespace gk
