// The frame of a libFuzzer harness, each of which defines `fuzz`. A gk::Error is a proper refusal;
// any other exception, a sanitizer's report or a failed `require` is a finding.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "base/error.hpp"

namespace gk {

void fuzz(std::string_view input);

inline void require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace gk

// NOLINTNEXTLINE(misc-definitions-in-headers): a harness is one translation unit
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    gk::fuzz({reinterpret_cast<const char*>(data), size});
  } catch (const gk::Error&) {  // NOLINT(bugprone-empty-catch)
  }
  return 0;
}
