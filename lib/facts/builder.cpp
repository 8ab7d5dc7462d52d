#include "facts/builder.hpp"

#include <algorithm>

#include "base/hash.hpp"

namespace gk {
namespace {

template <class T>
void append_bytes(std::string& blob, const T* items, std::size_t count) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast)
  if (count != 0) blob.append(reinterpret_cast<const char*>(items), count * sizeof(T));
}

// The other uses in a body are those that rules look for all over a project.
bool is_inner(const Use& use) {
  if (use.has(Use::kHead | Use::kDecorator | Use::kLocalBase | Use::kKeyed | Use::kForDoctests))
    return false;
  switch (use.kind) {
    case UseKind::kGlobal:
    case UseKind::kImported:
      return !use.has(Use::kStored);
    case UseKind::kString:
    case UseKind::kPattern:
    case UseKind::kSelf:
    case UseKind::kAttribute:
    case UseKind::kPassed:
    case UseKind::kGiven:
      return true;
    default:
      return false;
  }
}

// A change to any other may alter what names mean, or what runs at import, with the same uses.
bool is_known_by_its_uses(DefKind kind, std::string_view name) {
  return kind == DefKind::kFunction || kind == DefKind::kClass ||
         (kind == DefKind::kVariable && name != "__all__");
}

}  // namespace

std::uint32_t FactsBuilder::intern(std::string_view text) {
  const std::uint64_t hash = hash64(text);
  const auto [index, is_new] = strings_.insert(hash, hashes_.size());
  if (is_new) {
    hashes_.push_back(hash);
    bytes_ += text;
    offsets_.push_back(bytes_.size());
  }
  return index;
}

std::uint32_t FactsBuilder::add_def(DefKind kind, std::string_view name) {
  return copy_def({.kind = kind}, name);
}

std::uint32_t FactsBuilder::copy_def(Def def, std::string_view name) {
  def.name = intern(name);
  def.first_use = def.end_use = uses_.size();
  defs_.push_back(def);
  return defs_.size() - 1;
}

std::string_view FactsBuilder::string(std::uint32_t index) const {
  return std::string_view(bytes_).substr(offsets_[index], offsets_[index + 1] - offsets_[index]);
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

std::uint64_t FactsBuilder::hash_of(const Use& use) const {
  const std::uint64_t text = use.kind == UseKind::kPower ? use.text : hashes_[use.text];
  return mix(mix(text, use.flags), static_cast<std::uint64_t>(use.kind));
}

void FactsBuilder::split_uses(Def& def) {
  def.first_inner_use = def.end_use;
  def.inner = 0;
  if (def.kind != DefKind::kFunction) return;
  const auto inner = std::stable_partition(
      uses_.begin() + def.first_use, uses_.begin() + def.end_use, [&](const Use& use) {
        return !is_inner(use) || (use.is_reference() && string(use.text).starts_with("__all__"));
      });
  def.first_inner_use = inner - uses_.begin();
  for (std::uint32_t i = def.first_inner_use; i < def.end_use; ++i)
    def.inner = mix(def.inner, hash_of(uses_[i]));
}

void FactsBuilder::add_to_outline(const Def& def) {
  const auto add = [&](auto... values) { ((header_.outline = mix(header_.outline, values)), ...); };
  add(hashes_[def.name], static_cast<int>(def.kind), def.parent, def.guard, def.flags);
  if (!is_known_by_its_uses(def.kind, name(def))) add(def.head, def.body);
  for (std::uint32_t i = def.first_use; i < def.first_inner_use; ++i) {
    const bool is_in_decorator = uses_[i].line < def.line;
    add(hash_of(uses_[i]), is_in_decorator);
  }
}

std::string FactsBuilder::finish() {
  header_.outline = header_.problem == kNone ? 0 : 1;
  for (Def& def : defs_) {
    split_uses(def);
    add_to_outline(def);
  }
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
