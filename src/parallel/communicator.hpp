#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/index.hpp"
#include "core/ragged.hpp"
#include "core/table.hpp"

namespace gramtile {

class Session;

enum class Reduction { sum, min, max };

/// A group of ranks. Everything but the accessors is collective, and takes data of any size.
class Communicator {
 public:
  struct Handle;

  /// A private copy of the communicator with this Fortran handle.
  explicit Communicator(int fortran_handle);

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool is_root() const { return rank_ == 0; }
  [[nodiscard]] const Handle& handle() const { return *handle_; }

  /// The ranks that give the same `group`, in their present order.
  [[nodiscard]] Communicator split(int group) const;
  /// The ranks that share this rank's memory.
  [[nodiscard]] Communicator same_node() const;

  /// Runs work that may throw on some ranks only, and then throws the lowest such rank's error on
  /// all. Ranks hold the input in order, so that is the first fault in it. `work` is not
  /// collective.
  void together(const std::function<void()>& work) const;
  /// The same, for work that rank 0 does alone.
  void on_root(const std::function<void()>& work) const;

  void reduce(Reduction reduction, std::span<double> values) const;
  void reduce(Reduction reduction, std::span<Index> values) const;
  template <class T>
  [[nodiscard]] T sum(T value) const {
    return reduced(Reduction::sum, value);
  }
  template <class T>
  [[nodiscard]] T min(T value) const {
    return reduced(Reduction::min, value);
  }
  template <class T>
  [[nodiscard]] T max(T value) const {
    return reduced(Reduction::max, value);
  }
  [[nodiscard]] bool any(bool value) const { return max<Index>(value ? 1 : 0) != 0; }

  /// Gives every rank the string or vector of rank `from`.
  template <class Container>
  void broadcast(Container& values, int from = 0) const {
    values.resize(max<Index>(rank_ == from ? std::ssize(values) : 0));
    broadcast_bytes(std::as_writable_bytes(std::span(values)), from);
  }

  void broadcast(Table& table, int from = 0) const;

  /// Every rank's value, in rank order.
  template <class T>
  [[nodiscard]] std::vector<T> all_gather(const T& value) const {
    std::vector<T> all(size_);
    all_gather_bytes(&value, sizeof(T), all.data());
    return all;
  }

  /// Sends values[parts[r]] to rank r. Parts may overlap. Row r of the result came from rank r.
  template <class Container>
  [[nodiscard]] auto exchange(const Container& values, std::span<const Range> parts) const {
    using T = typename Container::value_type;
    Ragged<T> received{arrival_offsets(parts), {}};
    received.values.resize(received.offsets.back());
    exchange_bytes(sizeof(T), values.data(), parts, received.values.data(), received.offsets);
    return received;
  }

  /// Sends the values from offsets[r] up to offsets[r + 1] to rank r.
  template <class Container>
  [[nodiscard]] auto exchange(const Container& values, std::span<const Index> offsets) const {
    std::vector<Range> parts(size_);
    for (int r = 0; r < size_; ++r) parts[r] = {offsets[r], offsets[r + 1]};
    return exchange(values, parts);
  }

  /// Every rank's values, in rank order, on every rank.
  template <class Container>
  [[nodiscard]] auto concatenate(const Container& values) const {
    return exchange(values, std::vector<Range>(size_, {0, std::ssize(values)})).values;
  }
  template <class T>
  [[nodiscard]] Ragged<T> concatenate(const Ragged<T>& rows) const {
    return {offsets_of(concatenate(sizes_of(rows.offsets))), concatenate(rows.values)};
  }

 private:
  explicit Communicator(std::shared_ptr<const Handle> handle);

  template <class T>
  [[nodiscard]] T reduced(Reduction reduction, T value) const {
    reduce(reduction, std::span(&value, 1));
    return value;
  }
  void broadcast_bytes(std::span<std::byte> bytes, int from) const;
  void all_gather_bytes(const void* mine, int bytes, void* all) const;
  [[nodiscard]] std::vector<Index> arrival_offsets(std::span<const Range> parts) const;
  void exchange_bytes(Index item_bytes, const void* sent, std::span<const Range> parts,
                      void* received, std::span<const Index> offsets) const;

  std::shared_ptr<const Handle> handle_;
  int rank_ = 0;
  int size_ = 1;
};

/// What this process has handed to MPI for other ranks, over all communicators. A collective sum or
/// broadcast counts once. ScaLAPACK's own messages are not in it.
struct Traffic {
  Index sent_bytes = 0;
  Index largest_message = 0;
};
Traffic& traffic();

const Communicator& communicator_of(const Session& session);

}  // namespace gramtile
