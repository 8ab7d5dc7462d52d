// gk-select's work: decide, plan, move the state of --changed on, and print.
#pragma once

#include <chrono>
#include <string>

#include "stream/stream.hpp"

namespace gk {

struct SelectOptions {
  std::string format;  // ndjson, human, json, ids or sh
  bool dry_run = false;
  bool verbose = false;
  std::chrono::steady_clock::time_point started;
};

void select_and_print(Stream& stream, const SelectOptions& options);

}  // namespace gk
