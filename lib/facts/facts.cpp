#include "facts/facts.hpp"

#include <cstring>

namespace gk {

// NOLINTBEGIN(cppcoreguidelines-pro-type-reinterpret-cast): the blob is read in place
Facts::Facts(std::string_view blob) {
  std::memcpy(&header_, blob.data(), sizeof header_);
  const char* at = blob.data() + sizeof header_;
  defs_ = {reinterpret_cast<const Def*>(at), header_.defs};
  at += defs_.size_bytes();
  uses_ = {reinterpret_cast<const Use*>(at), header_.uses};
  at += uses_.size_bytes();
  offsets_ = reinterpret_cast<const std::uint32_t*>(at);
  bytes_ = at + (header_.strings + 1) * sizeof(std::uint32_t);
}
// NOLINTEND(cppcoreguidelines-pro-type-reinterpret-cast)

}  // namespace gk
