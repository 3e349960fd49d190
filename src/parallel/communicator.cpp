#include "parallel/communicator.hpp"

#include <cstring>
#include <optional>

#include "core/errors.hpp"
#include "gramtile/core/error.hpp"
#include "parallel/raw_handle.hpp"

namespace gramtile {
namespace {

/// MPI counts are 32-bit, so longer data goes in pieces.
constexpr Index kMessageBytes = Index{1} << 30;

template <class Send>
void in_messages(Range items, Index item_bytes, const Send& send) {
  const Index most = kMessageBytes / item_bytes;
  for (Index first = items.begin; first < items.end; first += most) {
    send(first, narrow<int>(items.window(first, most).size()));
  }
}

void count_message(Index bytes) {
  traffic().sent_bytes += bytes;
  traffic().largest_message = std::max(traffic().largest_message, bytes);
}

template <class Make>
std::shared_ptr<const Communicator::Handle> new_handle(const Make& make) {
  auto handle = std::make_shared<Communicator::Handle>();
  make(&handle->comm);
  // The one error path: MPI itself ends the job, so no call here checks a return value.
  MPI_Comm_set_errhandler(handle->comm, MPI_ERRORS_ARE_FATAL);
  return handle;
}

template <class T>
void reduce_in_place(MPI_Comm comm, Reduction reduction, std::span<T> values, MPI_Datatype type) {
  MPI_Op operation = MPI_SUM;
  if (reduction == Reduction::min) operation = MPI_MIN;
  if (reduction == Reduction::max) operation = MPI_MAX;
  in_messages({0, std::ssize(values)}, sizeof(T), [&](Index first, int count) {
    count_message(count * Index{sizeof(T)});
    MPI_Allreduce(MPI_IN_PLACE, &values[first], count, type, operation, comm);
  });
}

std::optional<Error> error_of(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return Error(Error::Kind::failure, kOutOfMemory);
  } catch (const std::exception& error) {
    return Error(Error::Kind::failure, error.what());
  }
}

}  // namespace

Traffic& traffic() {
  static Traffic counts;
  return counts;
}

Communicator::Handle::~Handle() {
  int finalised = 0;
  MPI_Finalized(&finalised);
  if (finalised == 0 && comm != MPI_COMM_NULL) MPI_Comm_free(&comm);
}

Communicator::Communicator(std::shared_ptr<const Handle> handle) : handle_(std::move(handle)) {
  MPI_Comm_rank(handle_->comm, &rank_);
  MPI_Comm_size(handle_->comm, &size_);
}

Communicator::Communicator(int fortran_handle)
    : Communicator(
          new_handle([&](MPI_Comm* copy) { MPI_Comm_dup(MPI_Comm_f2c(fortran_handle), copy); })) {}

Communicator Communicator::split(int group) const {
  return Communicator(
      new_handle([&](MPI_Comm* part) { MPI_Comm_split(handle_->comm, group, rank_, part); }));
}

Communicator Communicator::same_node() const {
  return Communicator(new_handle([&](MPI_Comm* node) {
    MPI_Comm_split_type(handle_->comm, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, node);
  }));
}

void Communicator::together(const std::function<void()>& work) const {
  const std::optional<Error> error = error_of(work);
  const auto first = static_cast<int>(min<Index>(error ? rank_ : size_));
  if (first == size_) return;
  std::string message = error ? error->what() : "";
  broadcast(message, first);
  const auto kind = max<Index>(rank_ == first ? static_cast<Index>(error->kind()) : 0);
  throw Error(static_cast<Error::Kind>(kind), message);
}

void Communicator::on_root(const std::function<void()>& work) const {
  together([&] {
    if (is_root()) work();
  });
}

void Communicator::reduce(Reduction reduction, std::span<double> values) const {
  if (size_ > 1) reduce_in_place(handle_->comm, reduction, values, MPI_DOUBLE);
}

void Communicator::reduce(Reduction reduction, std::span<Index> values) const {
  if (size_ > 1) reduce_in_place(handle_->comm, reduction, values, MPI_INT64_T);
}

void Communicator::broadcast(Table& table, int from) const {
  std::array shape{table.rows(), table.columns()};
  broadcast_bytes(std::as_writable_bytes(std::span(shape)), from);
  if (rank_ != from) table = Table(shape[0], shape[1]);
  broadcast_bytes(std::as_writable_bytes(table.values()), from);
}

void Communicator::broadcast_bytes(std::span<std::byte> bytes, int from) const {
  in_messages({0, std::ssize(bytes)}, 1, [&](Index first, int count) {
    count_message(count);
    MPI_Bcast(&bytes[first], count, MPI_BYTE, from, handle_->comm);
  });
}

void Communicator::all_gather_bytes(const void* mine, int bytes, void* all) const {
  MPI_Allgather(mine, bytes, MPI_BYTE, all, bytes, MPI_BYTE, handle_->comm);
}

std::vector<Index> Communicator::arrival_offsets(std::span<const Range> parts) const {
  std::vector<Index> counts(size_);
  std::ranges::transform(parts, counts.begin(), &Range::size);
  MPI_Alltoall(MPI_IN_PLACE, 1, MPI_INT64_T, counts.data(), 1, MPI_INT64_T, handle_->comm);
  return offsets_of(counts);
}

void Communicator::exchange_bytes(Index item_bytes, const void* sent, std::span<const Range> parts,
                                  void* received, std::span<const Index> offsets) const {
  const auto* const from = static_cast<const std::byte*>(sent);
  auto* const into = static_cast<std::byte*>(received);
  const auto bytes = [&](Range items) {
    return Range{items.begin * item_bytes, items.end * item_bytes};
  };
  std::vector<MPI_Request> requests;
  // Each rank starts with its neighbour, so that they do not all press on rank 0 at once.
  for (int shift = 1; shift < size_; ++shift) {
    const int source = (rank_ + size_ - shift) % size_;
    in_messages(bytes({offsets[source], offsets[source + 1]}), 1, [&](Index first, int count) {
      MPI_Irecv(into + first, count, MPI_BYTE, source, 0, handle_->comm, &requests.emplace_back());
    });
    const int target = (rank_ + shift) % size_;
    in_messages(bytes(parts[target]), 1, [&](Index first, int count) {
      count_message(count);
      MPI_Isend(from + first, count, MPI_BYTE, target, 0, handle_->comm, &requests.emplace_back());
    });
  }
  if (const Range own = bytes(parts[rank_]); !own.empty()) {
    std::memcpy(into + offsets[rank_] * item_bytes, from + own.begin, own.size());
  }
  MPI_Waitall(narrow<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
}

}  // namespace gramtile
