#include "stream/stream.hpp"

#include <unistd.h>

#include "base/files.hpp"
#include "base/parallel.hpp"

namespace gk {
namespace {

constexpr std::size_t kMaxRecordSize = std::size_t{4} << 20U;
constexpr std::size_t kMaxStreamSize = std::size_t{1} << 30U;
constexpr const char* kFormatHint = "each line is one JSON object with a type: man gerenuk-records";

Error at_line(std::size_t number, std::string_view cause) {
  return Error(concat("line ", std::to_string(number), " of the input: ", cause), kFormatHint);
}

Error too_long() { return Error("a record in the input is longer than 4 MiB", kFormatHint); }

// Address space only. A stream that is not short is often megabytes, and would be copied as it
// grew.
void make_room(std::string& text) {
  constexpr std::size_t kShort = std::size_t{512} << 10U;
  if (text.size() > kShort) text.reserve(64 * kShort);
}

}  // namespace

Stream Stream::read(int descriptor) {
  if (isatty(descriptor) != 0) {
    throw Error("this stage reads records, but its input is a terminal",
                "pipe the previous stage into it; the first is gk-diff");
  }
  std::string text;
  std::size_t line_start = 0;
  for (std::size_t before = 0; read_some(descriptor, text); before = text.size()) {
    const std::size_t newline = std::string_view(text).substr(before).rfind('\n');
    if (newline != std::string_view::npos) line_start = before + newline + 1;
    if (text.size() - line_start > kMaxRecordSize) throw too_long();
    if (text.size() > kMaxStreamSize) throw Error("the input is longer than 1 GiB");
    make_room(text);
  }
  return parse(std::move(text));
}

Stream Stream::parse(std::string text) {
  Stream stream;
  stream.text_ = std::move(text);
  const std::size_t size = stream.text_.size();
  std::size_t number = 0;
  for (std::size_t start = 0; start < size;) {
    const auto whole = cut(stream.view({start, size - start}), '\n').first;
    const auto json = trim(without_bom(whole));
    start += whole.size() + 1;
    ++number;
    if (json.size() > kMaxRecordSize) throw too_long();
    if (json.empty()) continue;
    const auto offset = static_cast<std::size_t>(json.data() - stream.text_.data());
    stream.lines_.push_back(stream.index_input({offset, json.size()}, number));
  }
  stream.check_frame();
  return stream;
}

// Our own stages write `type` first, so that only other writers' lines need parsing here.
Stream::Line Stream::index_input(Span json, std::size_t number) {
  const std::string_view line = view(json);
  if (line.starts_with(kOpening) && line.ends_with('}')) {
    const std::size_t close = line.find_first_of("\"\\", kOpening.size());
    if (close != std::string_view::npos && line[close] == '"') {
      return {json, {json.start + kOpening.size(), close - kOpening.size()}, number};
    }
  }
  try {
    const Json parsed = Json::parse(line);
    const Json* type = parsed.find("type");
    if (type == nullptr || type->text.empty()) throw Error("a record needs a 'type'");
    text_ += type->text;
    return {json, {text_.size() - type->text.size(), type->text.size()}, number};
  } catch (const Error& error) {
    throw at_line(number, error.what());
  }
}

// Bare records need no frame. Otherwise `begin` comes first and `end` last, and both are taken off.
void Stream::check_frame() {
  constexpr const char* kCutHint = "an earlier stage failed or was killed; run it alone to see why";
  if (!lines_of("error").empty()) throw UpstreamFailure();
  if (lines_.empty()) throw Error("the input is empty", kCutHint);
  if (view(lines_.front().type) == record::Begin::kType) {
    if (view(lines_.back().type) != "end") throw Error("the input stops before its end", kCutHint);
    parse_each({&lines_.front()},
               [&](std::size_t, std::string_view json) { read_json(Json::parse(json), begin_); });
    begin_json_ = view(lines_.front().json);
    lines_.erase(lines_.begin());
  }
  if (!lines_.empty() && view(lines_.back().type) == "end") {
    if (begin_json_.empty() && lines_.size() == 1) throw Error("the input is empty", kCutHint);
    lines_.pop_back();
  }
  for (const char* type : {"begin", "end"}) {
    const auto misplaced = lines_of(type);
    if (misplaced.empty()) continue;
    throw at_line(misplaced[0]->number, concat("'", type, "' in the middle of a stream"));
  }
}

void Stream::index_added(std::size_t start, std::size_t type_size) {
  lines_.push_back({{start, text_.size() - start}, {start + kOpening.size(), type_size}});
  text_ += '\n';
  make_room(text_);
}

std::vector<const Stream::Line*> Stream::lines_of(std::string_view type) const {
  std::vector<const Line*> found;
  for (const Line& line : lines_) {
    if (view(line.type) == type) found.push_back(&line);
  }
  return found;
}

void Stream::parse_each(const std::vector<const Line*>& lines,
                        const std::function<void(std::size_t, std::string_view)>& take) const {
  constexpr std::size_t kGrain = 512;
  parallel_for(lines.size(), kGrain, [&](std::size_t i) {
    try {
      take(i, view(lines[i]->json));
    } catch (const Error& error) {
      throw at_line(lines[i]->number, concat(view(lines[i]->type), " record: ", error.what()));
    }
  });
}

void Stream::set_begin(record::Begin begin) {
  begin_ = std::move(begin);
  begin_json_.clear();
  append_record(begin_json_, begin_);
}

std::vector<std::string_view> Stream::ndjson_parts() const {
  // Bare records gain a frame too, or the next stage could not tell if they were cut short.
  std::vector<std::string_view> parts{begin_json_.empty() ? R"({"type":"begin"})"
                                                          : std::string_view(begin_json_)};
  std::size_t end = text_.size();  // of the last line
  for (const Line& line : lines_) {
    if (line.json.start == end + 1 && text_[end] == '\n') {
      parts.back() = {parts.back().data(), parts.back().size() + 1 + line.json.size};
    } else {
      parts.insert(parts.end(), {"\n", view(line.json)});
    }
    end = line.json.start + line.json.size;
  }
  parts.emplace_back("\n{\"type\":\"end\"}\n");
  return parts;
}

std::vector<Stream::Entry> Stream::entries() const {
  std::vector<Entry> found;
  found.reserve(lines_.size());
  for (const Line& line : lines_) {
    found.push_back({view(line.type), view(line.json), line.number == 0});
  }
  return found;
}

}  // namespace gk
