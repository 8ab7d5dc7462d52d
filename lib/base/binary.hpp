// The encoding of cached formats: plain values as they lie in memory, counted text and arrays.
// Only the build that wrote such bytes reads them, so there is no portability to keep.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

namespace gk {

template <class T>
concept Plain = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && alignof(T) <= 8;

// Inside a struct: lets `item` write and read it. It does not compile unless it lists every member.
#define GK_MEMBERS(...)             \
  static auto members(auto& self) { \
    auto& [__VA_ARGS__] = self;     \
    return std::tie(__VA_ARGS__);   \
  }

template <class T>
concept HasMembers = requires(T& whole) {
  T::members(whole);
};
template <class T>
concept Textual = std::is_convertible_v<T, std::string_view>;
template <class T>
concept Flat = Plain<T> && !HasMembers<T> && !Textual<T>;

class BinaryWriter {
 public:
  // A plain value, text, a struct with GK_MEMBERS, or a vector or span of any of them.
  template <class T>
  void item(const T& whole) {
    if constexpr (HasMembers<T>) {
      std::apply([&](const auto&... member) { (item(member), ...); }, T::members(whole));
    } else if constexpr (Textual<T>) {
      text(whole);
    } else if constexpr (!requires { whole.begin(); }) {
      value(whole);
    } else if constexpr (Flat<typename T::value_type>) {
      array(whole);
    } else {
      count(whole.size());
      for (const auto& part : whole) item(part);
    }
  }

  template <Plain T>
  void value(const T& item) {
    bytes_.append(reinterpret_cast<const char*>(&item), sizeof item);
  }

  void count(std::size_t number) { value(static_cast<std::uint32_t>(number)); }

  void text(std::string_view item) {
    count(item.size());
    bytes_ += item;
  }

  template <class Range>
  void texts(const Range& items) {
    count(items.size());
    for (const auto& item : items) text(item);
  }

  // Aligned, so that a reader can use the items where they lie.
  template <class Range, Plain T = typename Range::value_type>
  void array(const Range& items) {
    count(items.size());
    bytes_.append(-bytes_.size() % alignof(T), '\0');
    if (items.empty()) return;
    bytes_.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T));
  }

  [[nodiscard]] const std::string& bytes() const { return bytes_; }
  std::string take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

// Reading past the end gives zeros and empty views, and clears `ok`: check it once, at the end.
class BinaryReader {
 public:
  // For `array`, `bytes` must be 8-byte aligned, as a std::string, a blob and a mapping are.
  explicit BinaryReader(std::string_view bytes) : bytes_(bytes) {}

  // A string_view or a span is left to point into the input.
  template <class T>
  void item(T& whole) {
    if constexpr (HasMembers<T>) {
      std::apply([&](auto&... member) { (item(member), ...); }, T::members(whole));
    } else if constexpr (Textual<T>) {
      whole = text();
    } else if constexpr (!requires { whole.begin(); }) {
      whole = value<T>();
    } else if constexpr (Flat<typename T::value_type>) {
      const auto parts = array<typename T::value_type>();
      whole = T(parts.begin(), parts.end());
    } else {
      whole.resize(count());
      for (auto& part : whole) item(part);
    }
  }

  template <Plain T>
  T value() {
    T item{};
    const std::string_view source = take(sizeof item);
    if (ok_) std::memcpy(&item, source.data(), sizeof item);
    return item;
  }

  // Of items that follow, each of at least a byte: never more than the input could hold.
  std::size_t count() {
    const std::size_t number = value<std::uint32_t>();
    ok_ = ok_ && number <= bytes_.size() - at_;
    return ok_ ? number : 0;
  }

  std::string_view text() { return take(count()); }

  std::vector<std::string> texts() {
    std::vector<std::string> items(count());
    for (std::string& item : items) item = text();
    return items;
  }

  template <Plain T>
  std::span<const T> array() {
    const std::size_t size = count();
    take(-at_ % alignof(T));
    const std::string_view source = take(size * sizeof(T));
    return {reinterpret_cast<const T*>(source.data()), source.size() / sizeof(T)};
  }

  [[nodiscard]] bool ok() const { return ok_; }
  [[nodiscard]] bool finished() const { return ok_ && at_ == bytes_.size(); }

 private:
  std::string_view take(std::size_t size) {
    ok_ = ok_ && size <= bytes_.size() - at_;
    if (!ok_) return {};
    at_ += size;
    return bytes_.substr(at_ - size, size);
  }

  std::string_view bytes_;
  std::size_t at_ = 0;
  bool ok_ = true;
};

template <class T>
std::string encode(const T& whole) {
  BinaryWriter out;
  out.item(whole);
  return out.take();
}

template <class T>
std::optional<T> decode(std::string_view bytes) {
  BinaryReader in(bytes);
  T whole;
  in.item(whole);
  return in.finished() ? std::optional(std::move(whole)) : std::nullopt;
}

}  // namespace gk
