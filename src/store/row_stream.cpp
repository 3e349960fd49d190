#include "store/row_stream.hpp"

#include <bit>

namespace gramtile {

RowStream::RowStream(ResultFile& file, Checkpoint& checkpoint, std::string name, const Axes& axes,
                     Element type)
    : file_(file),
      checkpoint_(checkpoint),
      name_(std::move(name)),
      columns_(axes[1].size),
      type_(type),
      bytes_(axes[0].size * columns_ * element_bytes(type)) {
  file_.open_raw(raw_);
  if (resume()) return;
  checkpoint_.discard();
  start(axes);
  file_.open_raw(raw_);
}

bool RowStream::resume() {
  const Buffer<char> head = checkpoint_.find<char>("stream head");
  const Buffer<char> tail = checkpoint_.find<char>("stream tail");
  const Index end = std::ssize(head) + bytes_;
  // Someone may have removed the partial file, or cut it short.
  if (head.empty() || file_.comm().any(raw_->size() < end)) return false;
  head_.assign(head.begin(), head.end());
  tail_.assign(tail.begin(), tail.end());
  file_.comm().on_root([&] {
    raw_->write(0, head_);
    raw_->write(end, tail_);
    raw_->truncate(end + std::ssize(tail_));
    file_.checksums_.sum_of(name_, type_) =
        checkpoint_.find<std::uint64_t>("stream checksum").at(0);
  });
  file_.created_ = true;
  return true;
}

void RowStream::start(const Axes& axes) {
  file_.edit([&](Hdf5File& hdf5) {
    hdf5.declare(name_, axes, type_);
    head_.resize(hdf5.byte_offset(name_));
    hdf5.close();
    tail_.resize(raw_->size() - std::ssize(head_) - bytes_);
    raw_->read(0, head_);
    raw_->read(std::ssize(head_) + bytes_, tail_);
  });
  file_.file_.reset();
  file_.comm().broadcast(head_);
  file_.comm().broadcast(tail_);
}

// Not through MPI-IO, which would read and write back the gaps, where other ranks are at work.
Range RowStream::write_run(Index row, Index column, std::span<const double> values) {
  Elements stored = values;
  if (type_ == Element::float32) {
    rounded_.resize(values.size());
    std::ranges::transform(values, rounded_.begin(),
                           [](double v) { return static_cast<float>(v); });
    stored = rounded_;
  }
  const Index first = row * columns_ + column;
  const Index start = std::ssize(head_) + first * element_bytes(type_);
  const Index length = stored.count * element_bytes(type_);
  raw_->write(start, {static_cast<const char*>(stored.data), static_cast<std::size_t>(length)});
  file_.checksums_.add(name_, first, stored);
  return {start, start + length};
}

void RowStream::write(Index first_row, Index first_column, const Table& block) {
  for (Index i = 0; i < block.rows(); ++i) write_run(first_row + i, first_column, block.row(i));
}

void RowStream::write(Index first_row, std::span<const double> values) {
  in_flight_.push_back(write_run(first_row, 0, values));
  bytes_in_flight_ += in_flight_.back().size();
  raw_->start_flush(in_flight_.back());
  constexpr Index kMostInFlight = Index{128} << 20;
  while (bytes_in_flight_ > kMostInFlight) {
    raw_->finish_flush(in_flight_.front());
    bytes_in_flight_ -= in_flight_.front().size();
    in_flight_.pop_front();
  }
}

void RowStream::record() {
  file_.comm().together([&] { raw_->sync(); });
  checkpoint_.put("stream head", head_);
  checkpoint_.put("stream tail", tail_);
  checkpoint_.put(
      "stream checksum",
      std::array{file_.comm().sum(std::bit_cast<Index>(file_.checksums_.sum_of(name_, type_)))});
}

void RowStream::finish() {
  file_.comm().together([&] { raw_->sync(); });
  raw_.reset();
}

}  // namespace gramtile
