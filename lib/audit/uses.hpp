// The kinds of use. Each adds its edges to the graph of liveness, and has one file.
#pragma once

#include <string_view>
#include <vector>

#include "audit/instances.hpp"
#include "audit/liveness.hpp"

namespace gk {

// exports.cpp: what the project offers to others. Returns, by symbol, whether it is exported.
std::vector<bool> find_exports(const Liveness& graph);
void use_exports(Liveness& graph, const std::vector<bool>& is_exported);

// classes.cpp: which members go with their class. First, as it makes the nodes for their names.
void use_members(Liveness& graph, const Instances& instances);

// code.cpp: what each definition names.
void use_code(Liveness& graph, const Instances& instances);

// callers.cpp: what Python, a framework or a tool calls without the project naming it.
void use_outside_callers(Liveness& graph);

// words.cpp: names in strings, templates and configuration.
enum class Voice : std::uint8_t { kProduction, kTests, kManual, kReadme };
void use_words(Liveness& graph, Site from, ModuleId module, std::string_view text, Voice voice);
void use_named_module(Liveness& graph, Site from, ModuleId module, Voice voice);
void use_pattern(Liveness& graph, Site from, std::string_view pattern, std::uint32_t flags);
// For code that we cannot resolve: everything that has one of these names.
void use_namesakes(Liveness& graph, Site from, std::string_view dotted);
// The files that are no modules. Documentation exports what it names.
void use_other_files(Liveness& graph, bool with_documentation);

inline bool is_private(std::string_view name) { return name.starts_with('_'); }

}  // namespace gk
