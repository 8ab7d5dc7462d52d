#include "explain/prose.hpp"

#include "base/phrases.hpp"
#include "stream/human.hpp"
#include "stream/stream.hpp"

namespace gk {
namespace {

std::string full_chain(const Fate& fate, const Painter& paint) {
  std::string text;
  for (const Step& step : fate.steps) {
    const bool is_own = text.empty() && step.rule == "test";
    text += concat(is_own ? "     " : "  -> ", paint(Colour::kBold, printable(step.symbol)));
    if (step.symbol != step.file)
      text += concat("  ", printable(file_and_line(step.file, step.line)));
    text += '\n';
    if (is_own) continue;
    const std::string site = step.from_file.empty()
                                 ? ""
                                 : concat(", at ", file_and_line(step.from_file, step.from_line));
    text += concat("       ", paint(Colour::kDim, printable(step.because + site)), "\n");
  }
  return text;
}

std::string short_chain(const Fate& fate, const Painter& paint) {
  constexpr std::size_t kLastShown = 3;
  std::span steps(fate.steps);
  if (steps.front().rule == "test") steps = steps.subspan(1);
  const bool is_long = steps.size() > kLastShown + 1;
  std::string text = is_long ? " -> ..." : "";
  for (const Step& step : is_long ? steps.last(kLastShown) : steps)
    text += concat(" -> ", step.symbol);
  return paint(Colour::kDim, printable(text));
}

std::string sentence(const Fate& fate, const char* running, const Painter& paint) {
  return concat(printable(fate.node_id), " ",
                fate.runs ? paint(Colour::kGreen, running) : paint(Colour::kYellow, "is skipped"),
                ": ", printable(fate.detail), "\n");
}

std::string about_tests(const Explanation& explanation, const Painter& paint) {
  std::string text;
  for (const Fate& test : explanation.tests) {
    text += sentence(test, "runs", paint);
    if (explanation.tests.size() == 1) text += full_chain(test, paint);
  }
  for (const Fate& file : explanation.files) {
    text += sentence(file, "is imported", paint);
    if (explanation.files.size() == 1) text += full_chain(file, paint);
  }
  if (text.empty()) text = "no test is known there, and pytest will not import it\n";
  for (const record::Verdict& verdict : explanation.verdicts) {
    std::string json;
    Stream::append_record(json, verdict);
    text += human_record(Json::parse(json), paint);
  }
  return text;
}

std::string about_symbol(const Explanation& explanation, const Painter& paint) {
  std::string text = concat(paint(Colour::kBold, printable(explanation.symbol)), " is reached by ",
                            std::to_string(explanation.tests.size()), " of ",
                            counted(explanation.known_tests, "test"), "\n");
  for (const Fate& test : explanation.tests)
    text += concat("  ", printable(test.node_id), short_chain(test, paint), "\n");
  if (!explanation.files.empty())
    text += concat("and by importing ", counted(explanation.files.size(), "test file"), "\n");
  for (const Fate& file : explanation.files)
    text += concat("  ", printable(file.node_id), short_chain(file, paint), "\n");
  return text;
}

}  // namespace

std::string prose_of(const Explanation& explanation, const Painter& paint) {
  return explanation.symbol.empty() ? about_tests(explanation, paint)
                                    : about_symbol(explanation, paint);
}

}  // namespace gk
