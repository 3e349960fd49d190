#include "store/result_file.hpp"

#include "core/errors.hpp"
#include "parallel/partition.hpp"

namespace gramtile {

ResultFile::ResultFile(const Communicator& comm, OutputRequest request, std::string kind)
    : comm_(comm), output_(comm, std::move(request)), kind_(std::move(kind)) {}

void ResultFile::reserve(Index bytes) {
  comm_.on_root([&] { File(output_.partial(), File::Mode::write).reserve(bytes); });
}

void ResultFile::write_kind(Hdf5File& file) const {
  file.set_attribute("/", "kind", kind_);
  file.set_attribute("/", "format_version", kFormatVersion);
}

void ResultFile::edit(const std::function<void(Hdf5File&)>& change) {
  const bool first = !std::exchange(created_, true);
  comm_.on_root([&] {
    if (!file_)
      file_.emplace(output_.partial(), first ? Hdf5File::Mode::create : Hdf5File::Mode::update)
          .track(checksums_);
    if (first) write_kind(*file_);
    change(*file_);
  });
}

void ResultFile::open_raw(std::optional<File>& raw) const {
  comm_.together([&] {
    if (!exists(output_.partial())) {
      refuse("rank {} cannot see {}; write to a file system that all nodes share", comm_.rank(),
             output_.partial().string());
    }
    raw.emplace(output_.partial(), File::Mode::write);
  });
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
  edit([](Hdf5File& file) { file.close(); });
  std::optional<File> raw;
  open_raw(raw);
  file_.emplace(output_.partial(), comm_).track(checksums_);
  comm_.together([&] {
    for (std::size_t i = 0; i < shares.size(); ++i) {
      file_->write_rows(shares[i].name, first_rows[i], shares[i].values);
    }
  });
  comm_.together([&] { raw->sync(); });
  comm_.together([&] { file_->close(); });
  file_.reset();
}

void ResultFile::commit() {
  edit([&](Hdf5File& file) { write_kind(file); });
  const std::string listing = checksums_.listing(comm_, file_ ? &*file_ : nullptr);
  edit([&](Hdf5File& file) {
    file.set_attribute("/", "checksums", listing);
    file.set_attribute("/", "complete", 1);
    file.close();
    // With no slack at its end, a copy that is a single byte short shows as truncated.
    File(file.path(), File::Mode::write)
        .truncate(Hdf5File(file.path(), Hdf5File::Mode::read).used_bytes());
  });
  output_.commit();
}

const Hdf5File& open_result(std::optional<Hdf5File>& file, const Path& path) {
  const File readable(path, File::Mode::read);
  if (!Hdf5File::is_hdf5(path))
    refuse("{} is not an HDF5 result, or its start is damaged", path.string());
  return file.emplace(path, Hdf5File::Mode::read);
}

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
