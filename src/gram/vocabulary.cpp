#include "gram/vocabulary.hpp"

#include "core/threads.hpp"
#include "parallel/partition.hpp"
#include "parallel/routing.hpp"

namespace gramtile {
namespace {

/// Sends each key to its owner, where `answer(keys, numbers)` numbers it among that rank's own keys
/// and returns the number of the first of those.
template <class Answer>
Buffer<Index> ask_owners(const Communicator& comm, std::span<const Key> keys,
                         const Answer& answer) {
  Buffer<Index> numbers(keys.size());
  if (comm.size() == 1) {
    answer(keys, numbers.data());
    return numbers;
  }
  const Routing routing(comm.size(), std::ssize(keys),
                        [&](Index i) { return key_owner(keys[i], comm.size()); });
  const Ragged<Key> asked = routing.send(comm, keys);
  Buffer<Index> answers(asked.values.size());
  const Index first = answer(asked.values, answers.data());
  for (Index& number : answers) number += number == KeyTable::kAbsent ? 0 : first;

  const Buffer<Index> replies = comm.exchange(answers, asked.offsets).values;
  for (Index i = 0; i < std::ssize(keys); ++i) numbers[i] = replies[routing.slot(i)];
  return numbers;
}

}  // namespace

Buffer<Index> Vocabulary::learn(const Communicator& comm, std::span<const Key> keys) {
  return ask_owners(comm, keys, [&](std::span<const Key> asked, Index* numbers) {
    owned_ = ShardedKeyTable(asked, numbers, thread_count());
    const Partition shares = Partition::as_held(comm, owned_.size());
    size_ = shares.size();
    first_owned_ = shares.mine().begin;
    return first_owned_;
  });
}

Buffer<Index> Vocabulary::learn_in_order(const Communicator& comm, std::span<const Key> keys) {
  learn(comm, keys);
  Buffer<Key> sorted = owned_.keys();
  std::ranges::sort(sorted, {}, [](const Key& key) { return std::pair(key.high, key.low); });
  owned_ = ShardedKeyTable(sorted, Buffer<Index>(sorted.size()).data(), 1);
  return look_up(comm, keys);
}

Buffer<Index> Vocabulary::look_up(const Communicator& comm, std::span<const Key> keys) const {
  return ask_owners(comm, keys, [&](std::span<const Key> asked, Index* numbers) {
    owned_.find(asked, numbers);
    return first_owned_;
  });
}

}  // namespace gramtile
