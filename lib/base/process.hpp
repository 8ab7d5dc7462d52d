// Child processes, started without a shell, and our own environment.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gk {

struct Command {
  std::vector<std::string> argv;   // the program is looked for on PATH
  std::string input;               // all of its stdin
  std::vector<std::string> set;    // "NAME=value"
  std::vector<std::string> unset;  // names
  int timeout_ms = 0;              // past it the child is killed; 0 for no limit
};

struct Outcome {
  bool started = false;  // if not, `errors` says why
  bool timed_out = false;
  int status = -1;  // the exit code, or 128 plus the signal
  std::string output;
  std::string errors;

  [[nodiscard]] bool ok() const { return status == 0; }
};

// Both may be called from several threads.
Outcome run_command(const Command& command);
std::vector<Outcome> run_side_by_side(const std::vector<Command>& commands);

// An environment variable; "" if it is unset.
std::string environment(const char* name);

// The executable that a shell would start for `name`.
std::optional<std::string> find_program(std::string_view name);

}  // namespace gk
