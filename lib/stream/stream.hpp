// A stream of NDJSON records. A stage reads all of its input, adds records, and writes it out.
// Lines stay as they came and are parsed only by a stage that asks for their type.
//
// A record is any struct with a `kType` and the `fields` of json.hpp, wherever it is declared.
// Its first field says what it is about, so a string there may not be empty.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stream/json.hpp"
#include "stream/own_layout.hpp"
#include "stream/records.hpp"

namespace gk {

// An earlier stage failed, and has told the user why.
struct UpstreamFailure : std::exception {};

class Stream {
 public:
  // Throws on an empty or cut-off stream, and on a line that is not a record.
  static Stream read(int descriptor);
  static Stream parse(std::string text);

  // Throws on a field of the wrong type.
  template <class Record>
  [[nodiscard]] std::vector<Record> all() const {
    const auto found = lines_of(Record::kType);
    std::vector<Record> records(found.size());
    parse_each(found, [&](std::size_t i, std::string_view json) {
      const std::size_t fields = kOpening.size() + Record::kType.size() + 1;
      if (!json.starts_with(kOpening) || !OwnLayout::read(json.substr(fields), records[i])) {
        read_json(Json::parse(json), records[i] = {});
      }
      require_subject(records[i]);
    });
    return records;
  }

  template <class Record>
  void add(const Record& record) {
    const std::size_t start = text_.size();
    append_record(text_, record);
    index_added(start, Record::kType.size());
  }

  template <class Record>
  [[nodiscard]] bool has() const {
    return count<Record>() != 0;
  }

  template <class Record>
  [[nodiscard]] std::size_t count() const {
    return lines_of(Record::kType).size();
  }

  // Defaults where the stream holds bare records.
  [[nodiscard]] const record::Begin& begin() const { return begin_; }
  // Written first, whenever it is set.
  void set_begin(record::Begin begin);

  // Every record, with `begin` first and `end` last.
  [[nodiscard]] std::string ndjson() const { return join(ndjson_parts(), ""); }
  [[nodiscard]] std::vector<std::string_view> ndjson_parts() const;

  struct Entry {
    std::string_view type;
    std::string_view json;
    bool added = false;  // by this stage
  };
  // The records between `begin` and `end`. The views last until the next `add`.
  [[nodiscard]] std::vector<Entry> entries() const;

  template <class Record>
  static void append_record(std::string& out, const Record& record) {
    out.append(kOpening).append(Record::kType).append("\"");
    append_json_fields(out, record);
    out += '}';
  }

 private:
  static constexpr std::string_view kOpening = R"({"type":")";

  struct Span {
    std::size_t start = 0;
    std::size_t size = 0;
  };
  struct Line {
    Span json;
    Span type;
    std::size_t number = 0;  // in the input; 0 for one added here
  };

  template <class Record>
  static void require_subject(const Record& record) {
    bool first = true;
    Record::fields(record, [&]<class Field>(std::string_view name, const Field& field) {
      if constexpr (std::is_same_v<Field, std::string>) {
        if (first && field.empty()) throw Error(concat("'", name, "' is missing"));
      }
      first = false;
    });
  }

  [[nodiscard]] std::string_view view(Span span) const {
    return std::string_view(text_).substr(span.start, span.size);
  }
  [[nodiscard]] std::vector<const Line*> lines_of(std::string_view type) const;
  void parse_each(const std::vector<const Line*>& lines,
                  const std::function<void(std::size_t, std::string_view)>& take) const;
  void index_added(std::size_t start, std::size_t type_size);
  Line index_input(Span json, std::size_t number);
  void check_frame();

  std::string text_;
  std::vector<Line> lines_;
  record::Begin begin_;
  std::string begin_json_;  // as it came, with any fields that we do not know
};

}  // namespace gk
