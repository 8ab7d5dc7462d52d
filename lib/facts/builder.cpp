#include "facts/builder.hpp"

#include "base/hash.hpp"

namespace gk {
namespace {

template <class T>
void append_bytes(std::string& blob, const T* items, std::size_t count) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast)
  if (count != 0) blob.append(reinterpret_cast<const char*>(items), count * sizeof(T));
}

}  // namespace

std::uint32_t FactsBuilder::intern(std::string_view text) {
  const auto [index, is_new] = strings_.insert(hash64(text), offsets_.size() - 1);
  if (is_new) {
    bytes_ += text;
    offsets_.push_back(bytes_.size());
  }
  return index;
}

std::uint32_t FactsBuilder::add_def(DefKind kind, std::string_view name) {
  Def def;
  def.kind = kind;
  def.name = intern(name);
  def.first_use = def.end_use = uses_.size();
  defs_.push_back(def);
  return defs_.size() - 1;
}

std::string_view FactsBuilder::name(const Def& def) const {
  return std::string_view(bytes_).substr(offsets_[def.name],
                                         offsets_[def.name + 1] - offsets_[def.name]);
}

void FactsBuilder::add(const Use& use) {
  const std::uint64_t key =
      mix(mix((defs_.size() << 32U) | use.text, use.flags), static_cast<std::uint64_t>(use.kind));
  if (!seen_.insert(key, 0).second) return;
  uses_.push_back(use);
  current().end_use = uses_.size();
}

void FactsBuilder::add_use(UseKind kind, std::string_view text, std::uint32_t flags,
                           std::uint32_t line) {
  add({.text = intern(text), .line = line, .flags = flags, .kind = kind});
}

void FactsBuilder::add_power(Power power, std::uint32_t flags, std::uint32_t line) {
  add({.text = static_cast<std::uint32_t>(power),
       .line = line,
       .flags = flags,
       .kind = UseKind::kPower});
}

void FactsBuilder::set_problem(std::string_view problem, std::uint32_t line) {
  header_.problem = intern(problem);
  header_.problem_line = line;
}

std::string FactsBuilder::finish() {
  header_.defs = defs_.size();
  header_.uses = uses_.size();
  header_.strings = offsets_.size() - 1;
  std::string blob;
  blob.reserve(sizeof header_ + defs_.size() * sizeof(Def) + uses_.size() * sizeof(Use) +
               offsets_.size() * sizeof(std::uint32_t) + bytes_.size());
  append_bytes(blob, &header_, 1);
  append_bytes(blob, defs_.data(), defs_.size());
  append_bytes(blob, uses_.data(), uses_.size());
  append_bytes(blob, offsets_.data(), offsets_.size());
  blob += bytes_;
  return blob;
}

}  // namespace gk
