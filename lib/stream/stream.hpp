// A stream of NDJSON records. A stage reads all of its input, adds records, and writes it out.
// Lines stay as they came and are parsed only by a stage that asks for their type.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stream/records.hpp"

namespace gk {

class Stream {
 public:
  // Throws on an empty or cut-off stream, and on a line that is not a record.
  static Stream read(int descriptor);

  // Defined for the types in records.hpp. Throws on a field of the wrong type.
  template <class Record>
  [[nodiscard]] std::vector<Record> all() const;
  template <class Record>
  void add(const Record& record);
  template <class Record>
  [[nodiscard]] bool has() const;

  // Defaults where the stream holds bare records.
  [[nodiscard]] const record::Begin& begin() const;
};

}  // namespace gk
