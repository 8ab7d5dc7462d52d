// A picture in the languages of drawing tools. Names stand only in escaped labels.
#pragma once

#include <string>

#include "diagram/picture.hpp"

namespace gk {

std::string dot_of(const Picture& picture);
std::string mermaid_of(const Picture& picture);

}  // namespace gk
