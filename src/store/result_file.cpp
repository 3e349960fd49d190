#include "store/result_file.hpp"

#include "core/errors.hpp"
#include "parallel/partition.hpp"

namespace gramtile {

ResultFile::ResultFile(const Communicator& comm, OutputRequest request, const std::string& kind)
    : comm_(comm), output_(comm, std::move(request)) {
  comm_.on_root([&] {
    file_.emplace(output_.partial(), Hdf5File::Mode::create);
    file_->set_attribute("/", "kind", kind);
    file_->set_attribute("/", "format_version", kFormatVersion);
  });
}

void ResultFile::edit(const std::function<void(Hdf5File&)>& change) {
  comm_.on_root([&] {
    if (!file_) file_.emplace(output_.partial(), Hdf5File::Mode::update);
    change(*file_);
  });
}

void ResultFile::share() {
  edit([](Hdf5File& file) { file.close(); });
  comm_.together([&] {
    if (!exists(output_.partial())) {
      refuse("rank {} cannot see {}; write to a file system that all nodes share", comm_.rank(),
             output_.partial().string());
    }
    raw_.emplace(output_.partial(), File::Mode::write);
  });
  file_.emplace(output_.partial(), comm_);
}

void ResultFile::unshare() {
  comm_.together([&] { raw_->sync(); });
  comm_.together([&] { file_->close(); });
  file_.reset();
  raw_.reset();
}

void ResultFile::write_shares(const std::vector<ArrayShare>& shares) {
  std::vector<Index> first_rows;
  for (const ArrayShare& share : shares) {
    const Partition rows = Partition::as_held(comm_, share.axes[0].size);
    first_rows.push_back(rows.mine().begin);
    Axes whole = share.axes;
    whole[0].size = rows.size();
    edit([&](Hdf5File& file) { file.declare(share.name, whole, share.values.type); });
  }
  share();
  comm_.together([&] {
    for (std::size_t i = 0; i < shares.size(); ++i) {
      file_->write_rows(shares[i].name, first_rows[i], shares[i].values);
    }
  });
  unshare();
}

void ResultFile::commit() {
  edit([](Hdf5File& file) {
    file.set_attribute("/", "complete", 1);
    file.close();
  });
  output_.commit();
}

RowStream::RowStream(ResultFile& file, std::string name, const Axes& axes, Element type)
    : file_(file), name_(std::move(name)), columns_(axes[1].size), type_(type) {
  file_.edit([&](Hdf5File& hdf5) {
    hdf5.declare(name_, axes, type);
    first_byte_ = hdf5.byte_offset(name_);
  });
  first_byte_ = file_.comm().max(first_byte_);
  file_.share();
}

Elements RowStream::stored(std::span<const double> values) {
  if (type_ != Element::float32) return values;
  rounded_.resize(values.size());
  std::ranges::transform(values, rounded_.begin(), [](double v) { return static_cast<float>(v); });
  return rounded_;
}

Range RowStream::bytes_at(Index row, Index column, Index count) const {
  const Index element_bytes = type_ == Element::float32 ? sizeof(float) : sizeof(double);
  const Index start = first_byte_ + (row * columns_ + column) * element_bytes;
  return {start, start + count * element_bytes};
}

// Not through MPI-IO, which would read and write back the gaps, where other ranks are at work.
void RowStream::write(Index first_row, Index first_column, const Table& block) {
  for (Index i = 0; i < block.rows(); ++i) {
    const Range bytes = bytes_at(first_row + i, first_column, block.columns());
    file_.raw_->write(bytes.begin, {static_cast<const char*>(stored(block.row(i)).data),
                                    static_cast<std::size_t>(bytes.size())});
  }
}

void RowStream::write(Index first_row, std::span<const double> values) {
  file_.file_->write_rows(name_, first_row, stored(values));
  in_flight_.push_back(bytes_at(first_row, 0, std::ssize(values)));
  bytes_in_flight_ += in_flight_.back().size();
  file_.raw_->start_flush(in_flight_.back());
  constexpr Index kMostInFlight = Index{128} << 20;
  while (bytes_in_flight_ > kMostInFlight) {
    file_.raw_->finish_flush(in_flight_.front());
    bytes_in_flight_ -= in_flight_.front().size();
    in_flight_.pop_front();
  }
}

void RowStream::finish() { file_.unshare(); }

std::string result_kind(const Hdf5File& file) {
  const std::string path = file.path();
  if (!file.has_attribute("/", "kind") || !file.has_attribute("/", "format_version")) {
    refuse("{} is an HDF5 file, but gramtile did not write it", path);
  }
  if (const Index version = file.integer_attribute("/", "format_version");
      version > kFormatVersion) {
    refuse("{} has format version {}, and this release reads up to {}; upgrade gramtile", path,
           version, kFormatVersion);
  }
  if (!file.has_attribute("/", "complete") || file.integer_attribute("/", "complete") != 1) {
    refuse("{} is incomplete: the job that wrote it did not finish; run that job again", path);
  }
  return file.text_attribute("/", "kind");
}

}  // namespace gramtile
