#include "store/row_spool.hpp"

namespace gramtile {

RowSpool::RowSpool(Communicator comm, Checkpoint& checkpoint)
    : comm_(std::move(comm)), checkpoint_(checkpoint) {
  const Buffer<Index> saved = checkpoint.find<Index>("spooled rows and bytes");
  if (saved.empty()) return;
  std::error_code absent;
  const auto size = static_cast<Index>(file_size(checkpoint.spool_path("rows"), absent));
  if (comm_.any(comm_.is_root() && size < saved[1])) {
    checkpoint.discard();
  } else {
    resumed_ = saved[0];
  }
}

Table RowSpool::replay(Index rows, Index columns) {
  Table values(rows, columns);
  const auto bytes = std::as_writable_bytes(values.values());
  comm_.on_root([&] {
    File(checkpoint_.spool_path("rows"), File::Mode::read)
        .read(bytes_, {reinterpret_cast<char*>(bytes.data()), bytes.size()});
  });
  comm_.broadcast(values);
  rows_ += rows;
  written_ = bytes_ += std::ssize(bytes);
  return values;
}

void RowSpool::flush() {
  checkpoint_.create_spool("rows");
  comm_.on_root(
      [&] { File(checkpoint_.spool_path("rows"), File::Mode::write).write(written_, waiting_); });
  waiting_.clear();
  written_ = bytes_;
}

void RowSpool::append(const Table& rows) {
  constexpr Index kMostWaiting = Index{4} << 20;
  const auto bytes = std::as_bytes(rows.values());
  if (comm_.is_root()) waiting_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  rows_ += rows.rows();
  bytes_ += std::ssize(bytes);
  if (bytes_ - written_ > kMostWaiting) flush();
  checkpoint_.offer([&] {
    flush();
    comm_.on_root([&] { File(checkpoint_.spool_path("rows"), File::Mode::write).sync(); });
    checkpoint_.put("spooled rows and bytes", std::array{rows_, bytes_});
  });
}

}  // namespace gramtile
