#include "store/row_stream.hpp"

#include <bit>
#include "core/scratch.hpp"
#include "store/mixed_sum.hpp"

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
    checksum_ = checkpoint_.find<std::uint64_t>("stream checksum").at(0);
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

Index RowStream::offset_of(Index row, Index column) const {
  return std::ssize(head_) + (row * columns_ + column) * element_bytes(type_);
}

// Not through MPI-IO, which would read and write back the gaps, where other ranks are at work.
void RowStream::write(Index row, Index column, std::span<const double> values) {
  Elements stored = values;
  Scratch<float> rounded(type_ == Element::float32 ? stored.count : 0);
  if (type_ == Element::float32) {
    std::ranges::transform(values, rounded.data(), [](double v) { return static_cast<float>(v); });
    stored = slice(rounded, {0, stored.count});
  }
  checksum_ += mixed_sum(stored, row * columns_ + column);
  raw_->write(offset_of(row, column),
              {static_cast<const char*>(stored.data),
               static_cast<std::size_t>(stored.count * element_bytes(type_))});
}

void RowStream::send_to_disk(Range rows) {
  in_flight_.push_back({offset_of(rows.begin, 0), offset_of(rows.end, 0)});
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
  checkpoint_.put("stream checksum",
                  std::array{file_.comm().sum(std::bit_cast<Index>(checksum_.load()))});
}

void RowStream::finish() {
  file_.comm().together([&] { raw_->sync(); });
  raw_.reset();
  file_.checksums_.sum_of(name_, type_) = checksum_;
}

}  // namespace gramtile
