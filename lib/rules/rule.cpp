#include "rules/rule.hpp"

#include <array>
#include <utility>

namespace gk {
namespace {

// In the order of Rule.
constexpr auto kRules = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"part", "it is part of it"},
    {"name", "it is used by name"},
    {"type", "it is used as a type"},
    {"attribute", "an attribute of this name is used"},
    {"member", "its class is in use and its name is used"},
    {"implicit", "Python or the standard library calls it on any object of its class"},
    {"open-class", "outside code or a decorator may use any member of its class"},
    {"base", "it is a base class"},
    {"condition", "it decides what is defined"},
    {"import", "it is imported"},
    {"at-import", "it runs when the module is imported"},
    {"registry", "it is registered there at import"},
    {"import-effect", "importing its module has this effect"},
    {"shared-state", "it changes state that all tests share"},
    {"string", "a string names it"},
    {"reflection", "it may be looked up by a computed name"},
    {"whole-module", "its module is handed over whole"},
    {"entry-point", "it is an entry point"},
    {"file", "its name or folder appears in a path"},
    {"link", "[tool.gerenuk.links] says so"},
    {"test-folder", "it is data in the test's folder"},
    {"test", "it defines the test"},
    {"fixture", "it is a fixture of the test"},
    {"hook", "pytest applies it to the test"},
    {"configuration", "pytest's configuration names it"},
    {"docstring", "its docstring may be read"},
    {"source", "its source may be read as text"},
    {"module", "its module is imported"},
    {"observed", "the test was seen to run or open it"},
    {"store", "it was seen to fill a cache that the test reads"},
    {"type-checker", "the type checker reports the reference"},
});
static_assert(kRules.size() == static_cast<std::size_t>(Rule::kTypeChecker) + 1);

}  // namespace

std::string_view code_of(Rule rule) { return kRules.at(static_cast<std::size_t>(rule)).first; }
std::string_view phrase_of(Rule rule) { return kRules.at(static_cast<std::size_t>(rule)).second; }

}  // namespace gk
