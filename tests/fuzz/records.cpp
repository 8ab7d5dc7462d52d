// A stream of records: what is accepted must come out again as it went in.
#include "fuzz.hpp"
#include "stream/human.hpp"
#include "stream/stream.hpp"

namespace gk {
namespace {

template <class... Records>
void read_each(const Stream& stream) {
  (static_cast<void>(stream.all<Records>()), ...);
}

}  // namespace

void fuzz(std::string_view input) {
  require(Json::parse(to_json(input)).text == input);

  const Stream stream = [&] {
    try {
      return Stream::parse(std::string(input));
    } catch (const UpstreamFailure&) {
      throw Error("an earlier stage failed");
    }
  }();
  const std::string written = stream.ndjson();
  require(Stream::parse(written).ndjson() == written);
  read_each<record::File, record::Change, record::Inert, record::Impact, record::Untested,
            record::Test, record::Collect, record::Verdict>(stream);
  static const Painter kPaint(-1);
  for (const Stream::Entry& entry : stream.entries()) {
    require(human_record(Json::parse(entry.json), kPaint).find('\x1b') == std::string::npos);
  }
}

}  // namespace gk
