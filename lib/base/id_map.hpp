// A map from a well-mixed 64-bit hash to a 32-bit id, in one open-addressed array.
// Names are compared by their hash alone: resolving every reference through std::unordered_map
// took 230 ms at two million lines.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/binary.hpp"

namespace gk {

class IdMap {
 public:
  static constexpr std::uint32_t kAbsent = UINT32_MAX;

  explicit IdMap(std::size_t expected = 0)
      : slots_(std::bit_ceil(std::max<std::size_t>(expected + expected / 2, 16))) {}

  [[nodiscard]] std::uint32_t find(std::uint64_t key) const { return slots_[place(key)].id; }

  // The id of `key`, which becomes `id` if it had none, and whether it is new.
  std::pair<std::uint32_t, bool> insert(std::uint64_t key, std::uint32_t id) {
    Slot& slot = slots_[place(key)];
    if (slot.id != kAbsent) return {std::uint32_t{slot.id}, false};
    slot = {key, id};
    if (++size_ * 4 > slots_.size() * 3) grow();
    return {id, true};
  }

  // The id of `key`, from `make()` the first time. `make` may itself use the map.
  template <class Make>
  std::uint32_t find_or(std::uint64_t key, const Make& make) {
    const std::uint32_t found = find(key);
    return found != kAbsent ? found : insert(key, make()).first;
  }

  static auto members(auto& self) { return std::tie(self.slots_, self.size_); }

 private:
  struct [[gnu::packed]] Slot {
    std::uint64_t key = 0;
    std::uint32_t id = kAbsent;
  };

  [[nodiscard]] std::size_t place(std::uint64_t key) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = key & mask;
    while (slots_[at].id != kAbsent && slots_[at].key != key) at = (at + 1) & mask;
    return at;
  }

  void grow() {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(slots_.size() * 4))) {
      if (slot.id != kAbsent) slots_[place(slot.key)] = slot;
    }
  }

  std::vector<Slot> slots_;
  std::size_t size_ = 0;
};

}  // namespace gk
