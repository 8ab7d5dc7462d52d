#include "stream/stage.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <new>

#include "base/files.hpp"
#include "base/memory.hpp"
#include "stream/human.hpp"
#include "stream/terminal.hpp"

namespace gk {
namespace {

constexpr int kFailureStatus = 2;

bool pipes_records_by_default(const Usage& usage) {
  const auto format = std::ranges::find(usage.flags, kFormatFlag.name, &Flag::name);
  return format != usage.flags.end() && format->value.starts_with("ndjson");
}

void report(std::string_view name, const Error& error) {
  const Painter paint(STDERR_FILENO);
  std::string text =
      concat(name, ": ", paint(Colour::kRed, "error:"), " ", printable(error.what()));
  if (!error.hint().empty()) text += concat("\nhint: ", printable(error.hint()));
  print_to_stderr(text + "\n");
}

// Only into a pipe: read later from a file, the record would fail a stage with no message at all.
void tell_next_stage() {
  struct stat output {};
  if (fstat(STDOUT_FILENO, &output) == 0 &&
      (S_ISFIFO(output.st_mode) || S_ISSOCK(output.st_mode))) {
    static_cast<void>(write_all(STDOUT_FILENO, "{\"type\":\"error\"}\n"));
  }
}

std::vector<std::string_view> shown_records(const Stream& stream) {
  std::vector<std::string_view> shown;
  for (const Stream::Entry& entry : stream.entries()) {
    if (entry.added || entry.type == record::Verdict::kType ||
        entry.type == record::Untested::kType) {
      shown.push_back(entry.json);
    }
  }
  return shown;
}

}  // namespace

int run_main(int argc, char** argv, const Usage& usage,
             const std::function<int(const Options&)>& body) {
  tune_allocator();
  // Both are met where they arise: a closed pipe ends quietly, and a full cache is left unwritten.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // A format that we do not know is no pipe of records either.
  bool pipes_records =
      pipes_records_by_default(usage) && std::none_of(argv, argv + argc, [](std::string_view word) {
        return word.starts_with("--format") && word != "--format" && word != "--format=ndjson";
      });
  try {
    const Options options = Options::parse(argc, argv, usage);
    if (const auto format = options.value(kFormatFlag.name)) pipes_records = *format == "ndjson";
    return body(options);
  } catch (const UpstreamFailure&) {  // NOLINT(bugprone-empty-catch): it has been reported
  } catch (const Error& error) {
    report(usage.name, error);
  } catch (const std::bad_alloc&) {
    report(usage.name, Error("out of memory"));
  } catch (const std::exception& error) {
    report(usage.name, Error(concat("internal error: ", error.what()), "please report it"));
  }
  if (pipes_records) tell_next_stage();
  return kFailureStatus;
}

int run_filter(int argc, char** argv, const char* name, const char* summary,
               const std::function<void(Stream&)>& work) {
  return run_main(argc, argv, {name, summary, {kFormatFlag}}, [&](const Options& options) {
    Stream stream = Stream::read(STDIN_FILENO);
    work(stream);
    write_stream(stream, options);
    return 0;
  });
}

void write_stream(const Stream& stream, const Options& options) {
  const std::string format = options.value(kFormatFlag.name).value_or("ndjson");
  if (format == "ndjson") {
    print(stream.ndjson_parts());
    close(STDOUT_FILENO);  // the next stage need not wait while we tidy up
  } else if (format == "json") {
    print(concat("{\"base\":", to_json(stream.begin().base), ",\"records\":[",
                 join(shown_records(stream), ","), "]}\n"));
  } else {
    const Painter paint(STDOUT_FILENO);
    std::string text;
    for (const auto json : shown_records(stream)) text += human_record(Json::parse(json), paint);
    print(text);
  }
}

}  // namespace gk
