// Makes the catalog from an analysis.
#pragma once

#include <vector>

#include "impact/analysis.hpp"
#include "impact/catalog.hpp"
#include "reach/search.hpp"

namespace gk {

// `will_run` says, by test file, which ones pytest will import; only those get a place.
Catalog list_suite(Analysis& analysis, const Search& search, const Stream& stream,
                   const std::vector<bool>& will_run);

// The tests that use a fixture or hook, whatever their code does.
CatalogSupport list_users(const Analysis& analysis, const Search& search, SymbolId support);

}  // namespace gk
