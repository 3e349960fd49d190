#include "gram/key_table.hpp"

#include <bit>

namespace gramtile {
namespace {

constexpr std::uint64_t kNumberBits = (std::uint64_t{1} << 40) - 1;

// Numbers are stored from 1, so that an empty slot is 0 and reads as `kAbsent`.
std::uint64_t slot_for(const Key& key, Index number) {
  return (key.low & ~kNumberBits) | static_cast<std::uint64_t>(number + 1);
}

Index number_in(std::uint64_t slot) { return static_cast<Index>(slot & kNumberBits) - 1; }

}  // namespace

inline std::size_t KeyTable::probe(const Key& key) const {
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t place = key.low & mask;; place = (place + 1) & mask) {
    const Slot slot = slots_[place];
    if (slot == 0 || ((slot ^ key.low) <= kNumberBits && keys_[number_in(slot)] == key))
      return place;
  }
}

template <class Visit>
void KeyTable::probe_all(std::span<const Key> keys, const Visit& visit) const {
  constexpr std::size_t kAhead = 16;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (i + kAhead < keys.size()) {
      __builtin_prefetch(&slots_[keys[i + kAhead].low & (slots_.size() - 1)]);
    }
    visit(static_cast<Index>(i), probe(keys[i]));
  }
}

void KeyTable::make_room(Index count) {
  const auto wanted = static_cast<std::size_t>(2 * (size() + count));
  if (wanted <= slots_.size()) return;
  slots_ = Buffer<Slot>(std::max(std::bit_ceil(wanted), 4 * slots_.size()), 0);
  keys_.reserve(slots_.size() / 2);
  probe_all(keys_, [&](Index i, std::size_t place) { slots_[place] = slot_for(keys_[i], i); });
}

void KeyTable::insert(std::span<const Key> keys, Index* numbers) {
  make_room(std::ssize(keys));
  probe_all(keys, [&](Index i, std::size_t place) {
    if (slots_[place] == 0) {
      slots_[place] = slot_for(keys[i], size());
      keys_.push_back(keys[i]);
    }
    numbers[i] = number_in(slots_[place]);
  });
}

void KeyTable::find(std::span<const Key> keys, Index* numbers) const {
  probe_all(keys, [&](Index i, std::size_t place) { numbers[i] = number_in(slots_[place]); });
}

std::vector<Index> number_alike(std::span<const Key> keys) {
  std::vector<Index> numbers(keys.size());
  KeyTable().insert(keys, numbers.data());
  return numbers;
}

}  // namespace gramtile
