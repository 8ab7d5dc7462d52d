#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"

namespace gk {

// Drops a BOM, and turns CRLF and CR into LF, as Python does when it reads text.
inline std::string with_plain_line_ends(std::string_view bytes) {
  bytes = without_bom(bytes);
  std::string text;
  text.reserve(bytes.size() + 1);
  for (auto at = bytes.find('\r'); at != std::string_view::npos; at = bytes.find('\r')) {
    text.append(bytes.substr(0, at)).push_back('\n');
    bytes.remove_prefix(at + (bytes.substr(at).starts_with("\r\n") ? 2 : 1));
  }
  return text.append(bytes);
}

}  // namespace gk
