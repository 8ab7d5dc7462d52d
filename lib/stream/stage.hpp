// The frame around every command's main.
//
// A failure is printed as `name: error: cause` and `hint: ...`, and exits 2. A stage that fails
// while piping records sends one `error` record and no `end`; later stages pass it on and exit 2
// in silence, so the user reads one message.
#pragma once

#include <functional>

#include "stream/options.hpp"
#include "stream/stream.hpp"

namespace gk {

inline constexpr Flag kFormatFlag{"format", "ndjson|human|json", "what to print (default: ndjson)"};

// Parses the command line, and returns the status that `body` does. The command pipes records
// when its --format is ndjson, which is the default if it is the first choice of that flag.
int run_main(int argc, char** argv, const Usage& usage,
             const std::function<int(const Options&)>& body);

// A stage with no flag but --format: reads stdin, calls `work`, and writes the stream.
int run_filter(int argc, char** argv, const char* name, const char* summary,
               const std::function<void(Stream&)>& work);

// Prints the stream as kFormatFlag asks. `human` and `json` ({"base": ..., "records": [...]}) show
// what this stage added, and any `verdict` or `untested`. `ndjson` also closes stdout.
void write_stream(const Stream& stream, const Options& options);

}  // namespace gk
