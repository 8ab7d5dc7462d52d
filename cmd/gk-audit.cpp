#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "audit/audit.hpp"
#include "audit/report.hpp"
#include "stream/stage.hpp"

namespace gk {
namespace {

Usage usage() {
  return {"gk-audit",
          "List dead code: in the paths given, in the project, or left by a piped change.",
          {{"private", "", "report _private names too"},
           {"public", "", "report what is only exported or documented too"},
           {"references", "index|tyf", "who resolves references"},
           {"budget-ms", "N", "with tyf, give up after N milliseconds"},
           {"format", "human|json|ndjson", "what to print (default: human)"}},
          "[PATH...]",
          "gerenuk audit src/shop\n"
          "gk-diff | gk-symbols | gk-audit"};
}

// Not if stdin is a terminal or turns out to be empty, as it is under most schedulers.
bool has_piped_input() {
  struct stat status {};
  if (fstat(STDIN_FILENO, &status) != 0 || !(S_ISFIFO(status.st_mode) || S_ISREG(status.st_mode))) {
    return false;
  }
  pollfd input{STDIN_FILENO, POLLIN, 0};
  int waiting = 0;
  return poll(&input, 1, -1) < 0 || ioctl(STDIN_FILENO, FIONREAD, &waiting) != 0 || waiting > 0;
}

int audit(const Options& options) {
  const std::vector<std::string>& paths = options.operands();
  std::optional<Stream> stream;
  if (paths.empty() && has_piped_input()) stream = Stream::read(STDIN_FILENO);
  record::Begin begin =
      stream ? stream->begin() : record::Begin{.mode = "all", .cwd = project_folder(paths)};
  if (options.has("references")) begin.references = options.value("references");
  if (options.has("budget-ms")) begin.budget_ms = options.number("budget-ms");
  Workspace workspace = Workspace::open(begin);
  const AuditOptions wanted{options.has("private"), options.has("public")};
  const Audit found =
      stream ? audit_change(workspace, *stream, wanted) : audit_paths(workspace, paths, wanted);

  workspace.describe(begin);
  const std::string format = options.value("format").value_or("human");
  if (format == "ndjson") {
    if (!stream) stream.emplace().set_begin(begin);
    for (const record::Finding& finding : found.findings) stream->add(finding);
    for (const record::Unaudited& file : found.unaudited) stream->add(file);
    print(stream->ndjson_parts());
  } else {
    print(format == "json" ? json_audit(found, begin.root)
                           : human_audit(found, begin.root, Painter(STDOUT_FILENO)));
  }
  return found.findings.empty() ? 0 : 1;
}

}  // namespace
}  // namespace gk

int main(int argc, char** argv) { return gk::run_main(argc, argv, gk::usage(), gk::audit); }
