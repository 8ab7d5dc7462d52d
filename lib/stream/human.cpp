#include "stream/human.hpp"

#include "base/phrases.hpp"
#include "stream/records.hpp"

namespace gk {
namespace {

struct Row {
  Colour colour = Colour::kBold;
  std::string label;
  std::string subject;
  std::string note;
  std::string hint;
};

Colour status_colour(std::string_view status) {
  if (status == "added") return Colour::kGreen;
  return status == "deleted" ? Colour::kRed : Colour::kYellow;
}

std::string chain(const TextList& steps, const std::string& origin) {
  std::vector<std::string> via = steps.items();
  via.push_back(origin);
  return concat("-> ", join(via, " -> "));
}

Row row(const record::File& file) {
  return {status_colour(file.status), file.status, file.path, file.mode_changed ? "mode" : ""};
}

Row row(const record::Change& change) {
  const std::string where =
      change.symbol == change.file ? "" : file_and_line(change.file, change.line);
  return {status_colour(change.status), change.status, change.symbol,
          concat(change.kind, change.part.empty() ? "" : " ", change.part,
                 where.empty() ? "" : ", ", where)};
}

Row row(const record::Inert& inert) { return {Colour::kDim, "inert", inert.file, inert.why}; }

Row row(const record::Impact& impact) {
  return {Colour::kBold, impact.kind, impact.symbol, chain(impact.via, impact.origin)};
}

Row row(const record::Untested& untested) {
  return {Colour::kYellow, "untested", untested.symbol,
          file_and_line(untested.file, untested.line)};
}

Row row(const record::Test& test) {
  return {Colour::kBold, "test", test.node_id, chain(test.via, test.origin)};
}

Row row(const record::Collect& collect) {
  return {Colour::kDim, "collect", collect.file, chain(collect.via, collect.origin)};
}

Row row(const record::Verdict& verdict) {
  return {Colour::kRed, "run all", verdict.detail.empty() ? verdict.file : verdict.detail,
          concat("(", verdict.reason, ")"), verdict.hint};
}

Row plain_row(const Json& json, const std::string& type) {
  Row shown{.label = type};
  for (const Json& field : json.items) {
    if (field.key == "type" || field.text.empty()) continue;
    shown.subject += concat(shown.subject.empty() ? "" : " ", field.text);
  }
  return shown;
}

template <class Record, class... Others>
Row row_among(const Json& json, const std::string& type) {
  if (type == Record::kType) {
    Record record;
    read_json(json, record);
    return row(record);
  }
  if constexpr (sizeof...(Others) == 0) {
    return plain_row(json, type);
  } else {
    return row_among<Others...>(json, type);
  }
}

}  // namespace

std::string human_record(const Json& json, const Painter& paint) {
  constexpr std::size_t kLabelWidth = 8;
  const Json* type = json.find("type");
  const Row shown = row_among<record::File, record::Change, record::Inert, record::Impact,
                              record::Untested, record::Test, record::Collect, record::Verdict>(
      json, type == nullptr ? "" : type->text);
  std::string label = printable(shown.label);
  label.resize(std::max(label.size(), kLabelWidth), ' ');
  std::string text = concat(paint(shown.colour, label), "  ", printable(shown.subject));
  if (!shown.note.empty()) text += concat("  ", paint(Colour::kDim, printable(shown.note)));
  if (!shown.hint.empty()) text += concat("\nhint: ", printable(shown.hint));
  return text + "\n";
}

}  // namespace gk
