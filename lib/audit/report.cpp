#include "audit/report.hpp"

#include <algorithm>

#include "base/paths.hpp"
#include "base/phrases.hpp"

namespace gk {
namespace {

std::size_t warnings_in(const Audit& audit) {
  return std::ranges::count(audit.findings, "warn", &record::Finding::severity);
}

std::string_view lead_in(const record::Finding& finding) {
  if (finding.rule == "unused") return "only imported, at ";
  return finding.rule == "test-only" ? "used by tests at " : "used by dead code at ";
}

// Whether the reference is of the kind that the lead-in speaks of.
bool is_telling(const record::Finding& finding, const record::Finding::Reference& reference) {
  if (finding.rule == "unused") return true;
  return reference.how != "import" && (reference.test || finding.rule != "test-only");
}

}  // namespace

std::string human_audit(const Audit& audit, const std::string& root, const Painter& paint) {
  const std::string here = current_folder();
  const auto place = [&](const std::string& file, std::uint32_t line) {
    return printable(file_and_line(relative_path(here, resolve_path(root, file)), line));
  };
  std::string text;
  for (const record::Finding& finding : audit.findings) {
    const Colour colour = finding.severity == "warn" ? Colour::kYellow : Colour::kDim;
    text += concat(place(finding.file, finding.line), ": ", paint(colour, finding.severity), ": ",
                   finding.rule, ": ", finding.kind, " ",
                   paint(Colour::kBold, printable(last_part(finding.symbol, ':'))));
    std::vector<std::string> places;
    for (const auto& reference : finding.references) {
      if (is_telling(finding, reference)) places.push_back(place(reference.file, reference.line));
    }
    if (!places.empty())
      text += paint(Colour::kDim, concat(" (", lead_in(finding), first_few(places), ")"));
    text += '\n';
  }
  for (const record::Unaudited& file : audit.unaudited) {
    text += concat(place(file.file, file.line), ": not audited: ", printable(file.why), "\n");
  }
  const std::size_t warnings = warnings_in(audit);
  const std::string found = audit.findings.empty()
                                ? "No findings"
                                : concat(counted(warnings, "warning"), " and ",
                                         counted(audit.findings.size() - warnings, "note"));
  return concat(text, found, " among ", counted(audit.symbols, "symbol"), " in ",
                counted(audit.files, "file"), ".\n");
}

std::string json_audit(const Audit& audit, const std::string& root) {
  const std::size_t warnings = warnings_in(audit);
  return concat(R"({"findings":)", to_json(audit.findings), R"(,"unaudited":)",
                to_json(audit.unaudited), R"(,"counts":{"warnings":)", to_json(warnings),
                R"(,"notes":)", to_json(audit.findings.size() - warnings), R"(,"symbols":)",
                to_json(audit.symbols), R"(,"files":)", to_json(audit.files), R"(},"root":)",
                to_json(root), "}\n");
}

}  // namespace gk
