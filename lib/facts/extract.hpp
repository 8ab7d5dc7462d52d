// From a file's bytes to its facts. Pure, so the results are cached by content.
#pragma once

#include <string>
#include <string_view>

namespace gk {

std::string extract_python_facts(std::string_view bytes);

// For any other file: the module definition holds its words, and a doctest definition its examples.
std::string extract_text_facts(std::string_view bytes);

}  // namespace gk
