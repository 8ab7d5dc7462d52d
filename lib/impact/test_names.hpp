// A test's name in a symbol and in a node id: "TestCart.test_total" is "TestCart::test_total", and
// "<doctest shop.cart.total>" is "shop.cart.total".
#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"

namespace gk {

inline constexpr std::string_view kDoctestOpening = "<doctest ";

inline std::string qualname_of_test(std::string_view name, bool is_doctest) {
  return is_doctest ? concat(kDoctestOpening, name, ">") : join(split(name, ':'), ".");
}

inline std::string test_name_of(std::string_view qualname) {
  if (!qualname.starts_with(kDoctestOpening)) return join(split(qualname, '.'), "::");
  return std::string(
      qualname.substr(kDoctestOpening.size(), qualname.size() - kDoctestOpening.size() - 1));
}

}  // namespace gk
