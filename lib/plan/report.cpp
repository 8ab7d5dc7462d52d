#include "plan/report.hpp"

#include <algorithm>

#include "base/phrases.hpp"
#include "base/text.hpp"

namespace gk {
namespace {

struct Report {
  const Stream& stream;
  const Selection& selection;
  const Launch& launch;

  static void fields(const Report& self, auto&& field) {
    const Selection& selection = self.selection;
    std::vector<std::string> collect;
    for (const SelectedFile& selected : selection.files) {
      if (selected.tests == 0) collect.push_back(selected.file->path);
    }
    const record::Verdict cause = selection.verdict.value_or(record::Verdict());
    field("verdict", selection.is_all() ? "run_all" : "selected");
    field("reason", selection.decision.reason);
    field("decision", selection.decision.decision);
    field("file", cause.file);
    field("detail", cause.detail);
    field("hint", cause.hint);
    field("base", self.stream.begin().base);
    field("counts", selection.decision.counts);
    field("node_ids", selection.tests);
    field("collect", collect);
    field("untested", self.stream.all<record::Untested>());
    field("argv", self.launch.argv);
    field("env", self.launch.env);
  }
};

std::string headline(const record::Begin& begin, const Selection& selection) {
  const record::Counts& counts = selection.decision.counts;
  const std::string known = counted(counts.known_tests, "test");
  if (selection.is_nothing()) return begin.verify ? "no test selected" : "nothing to run";
  if (selection.is_all() && selection.shard.count == 1) return "the whole suite (" + known + ")";
  return concat(std::to_string(counts.tests), " of ", known, " in ", counted(counts.files, "file"));
}

std::string comparison(const record::Begin& begin, const Selection& selection) {
  const std::size_t files = selection.decision.counts.changed_files;
  const bool since_last_run = begin.mode == "changed";
  if (selection.is_all() && files == 0) return "";
  std::string text = concat(", ", files == 0 ? "no file" : counted(files, "file"), " changed");
  if (since_last_run) text += " since the last run";
  if (!since_last_run && !begin.base.empty()) text += " against " + begin.base;
  if (selection.decision.reason == "inert") text += ", in ways that no test can see";
  if (selection.decision.reason == "not_passed") text += ", some tests not yet passed";
  return text;
}

std::string cause_of(const record::Verdict& verdict) {
  std::string text = verdict.detail.empty() ? verdict.file : verdict.detail;
  if (text.find(verdict.file) == std::string::npos) text = concat(verdict.file, ": ", text);
  return concat(text, text.empty() ? "[" : " [", verdict.reason, "]",
                verdict.hint.empty() ? "" : "; hint: ", verdict.hint);
}

std::string untested_symbols(const std::vector<record::Untested>& untested) {
  std::vector<std::string> names;
  for (const record::Untested& change : untested) names.push_back(change.symbol);
  return "untested: " + first_few(names);
}

std::string chain(const record::Test& test) {
  std::string text;
  for (const std::string& step : test.via.items()) text += concat(" -> ", step);
  return concat(text, " -> ", test.origin);
}

std::string order_table(const Selection& selection, const Painter& paint) {
  std::string text = "order: foundations first";
  if (!selection.first.empty()) text += ", after the tests that failed last time";
  if (!selection.ordered) text = "order: pytest's own";
  text += '\n';
  std::size_t number = 0;
  for (const SelectedFile& selected : selection.files) {
    const CatalogFile& file = *selected.file;
    std::string why = selected.tests == 0 ? "only imported" : counted(selected.tests, "test");
    if (selection.ordered && file.symbols_reached != 0) {
      why += concat("; reaches ", counted(file.symbols_reached, "symbol"),
                    file.highest_module.empty() ? "" : ", up to ", file.highest_module);
    }
    text += concat("  ", std::to_string(++number), ". ", printable(file.path), "  ",
                   paint(Colour::kDim, printable(why)), "\n");
  }
  return text;
}

}  // namespace

std::string summary_line(const Stream& stream, const Selection& selection,
                         std::chrono::milliseconds took, const Painter& paint) {
  const record::Begin& begin = stream.begin();
  std::string line = "gerenuk: " + paint(Colour::kBold, headline(begin, selection));
  if (selection.shard.count > 1) line += ", shard " + printable(begin.shard);
  line += printable(comparison(begin, selection));
  if (begin.verify) line += ", verifying with the whole suite";
  line += concat(" (", std::to_string(took.count()), " ms)");
  if (selection.verdict) {
    line += ": " + paint(Colour::kYellow, printable(cause_of(*selection.verdict)));
  } else if (const auto untested = stream.all<record::Untested>(); !untested.empty()) {
    line += "; " + paint(Colour::kYellow, printable(untested_symbols(untested)));
  }
  return line + '\n';
}

std::string listing(const Stream& stream, const Selection& selection, bool verbose,
                    const Painter& paint) {
  std::string text;
  if (verbose && !selection.files.empty()) text += order_table(selection, paint) + "tests:\n";
  if (verbose || !selection.is_all() || !selection.verdict) {
    for (const record::Test& test : selection.tests) {
      const bool explained = verbose && !selection.is_all();
      text += concat("  ", printable(test.node_id),
                     explained ? paint(Colour::kDim, printable(chain(test))) : "", "\n");
    }
  }
  for (const SelectedFile& selected : selection.files) {
    if (verbose || selected.tests != 0 || !selected.collect) continue;
    text +=
        concat("  ", printable(selected.file->path), paint(Colour::kDim, "  only imported"), "\n");
  }
  for (const auto& change : stream.all<record::Untested>()) {
    text += concat(paint(Colour::kYellow, "untested: "), printable(change.symbol), "  ",
                   printable(change.file), ":", std::to_string(change.line), "\n");
  }
  if (!verbose) return text;
  for (const auto& inert : stream.all<record::Inert>()) {
    text += concat("inert: ", printable(inert.file), "  ", printable(inert.why), "\n");
  }
  for (const auto& verdict : stream.all<record::Verdict>()) {
    text += concat("run_all: ", printable(cause_of(verdict)), "\n");
  }
  return text;
}

std::string json_report(const Stream& stream, const Selection& selection, const Launch& launch) {
  return to_json(Report{stream, selection, launch}) + '\n';
}

}  // namespace gk
