#include "base/build.hpp"

#include "base/hash.hpp"

namespace gk {
namespace {

constexpr struct {
  std::string_view version;
  std::string_view sources;
} kBuild{
#include "build.inc"
};

}  // namespace

std::string_view version() { return kBuild.version; }

std::uint64_t build_id() { return hash64(kBuild.sources); }

}  // namespace gk
