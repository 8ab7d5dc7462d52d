// An audit for people, and as one JSON object.
#pragma once

#include <string>

#include "audit/audit.hpp"
#include "stream/terminal.hpp"

namespace gk {

// Paths are as seen from the current folder.
std::string human_audit(const Audit& audit, const std::string& root, const Painter& paint);

std::string json_audit(const Audit& audit, const std::string& root);

}  // namespace gk
