#include "gram/assembly_spool.hpp"

#include <fmt/format.h>

namespace gramtile {

AssemblySpool::AssemblySpool(Job& job, const Key& key, Layout layout)
    : job_(job), name_(fmt::format("matrix-{:016x}", key.low)), layout_(layout) {
  load();
}

void AssemblySpool::for_each_run(std::span<const Square> squares,
                                 const std::function<void(Index, std::span<char>)>& visit) const {
  const auto& [rows, columns, bytes, stride, size, writes] = layout_;
  for (const Square& square : squares) {
    const Range my_rows = rows.held_among(square.rows);
    for (const Index j : indices(columns.held_among(square.columns))) {
      const auto column = static_cast<Index>(columns.global(LocalIndex{j}));
      for (Index i = my_rows.begin, length = 0; i < my_rows.end; i += length) {
        length =
            my_rows.window(i, rows.processes == 1 ? rows.size : rows.block - i % rows.block).size();
        visit((column * rows.size + static_cast<Index>(rows.global(LocalIndex{i}))) * size,
              {bytes + (j * stride + i) * size, static_cast<std::size_t>(length * size)});
      }
    }
  }
}

void AssemblySpool::load() {
  Checkpoint& checkpoint = job_.checkpoint();
  const Buffer<SquareProgress> saved = checkpoint.find<SquareProgress>(name_);
  if (saved.empty()) return;
  const Path path = checkpoint.spool_path(name_);
  std::error_code absent;
  const Index bytes = layout_.rows.size * layout_.rows.size * layout_.element_bytes;
  if (job_.comm().any(std::cmp_not_equal(file_size(path, absent), bytes)))
    return checkpoint.erase(name_);

  const Buffer<Square> squares = checkpoint.find<Square>(name_ + " squares");
  job_.comm().together([&] {
    const File file(path, File::Mode::read);
    for_each_run(squares, [&](Index offset, std::span<char> run) { file.read(offset, run); });
  });
  progress_ = saved[0];
  squares_.assign(squares.begin(), squares.end());
  saved_ = squares_.size();
  checkpoint.note_resumed(progress_.fraction);
}

void AssemblySpool::record() {
  const auto phase = job_.phase(Phase::write);
  Checkpoint& checkpoint = job_.checkpoint();
  checkpoint.create_spool(name_);
  const Path path = checkpoint.spool_path(name_);
  job_.comm().on_root([&] {
    File(path, File::Mode::write)
        .truncate(layout_.rows.size * layout_.rows.size * layout_.element_bytes);
  });
  job_.comm().together([&] {
    if (!layout_.writes) return;
    const File file(path, File::Mode::write);
    for_each_run(std::span(squares_).subspan(saved_), [&](Index offset, std::span<char> run) {
      file.write(offset, {run.data(), run.size()});
    });
    file.sync();
  });
  saved_ = squares_.size();
  checkpoint.put(name_, std::array{progress_});
  checkpoint.put(name_ + " squares", squares_);
}

void AssemblySpool::offer() {
  Checkpoint& checkpoint = job_.checkpoint();
  const bool slow = watch_.seconds() >= checkpoint.interval_seconds() * progress_.fraction;
  if (saved_ == 0 && !job_.comm().any(slow)) return checkpoint.stop_if_requested();
  checkpoint.offer([&] { record(); });
}

void AssemblySpool::finish() {
  if (saved_ > 0 && saved_ < squares_.size()) job_.checkpoint().save([&] { record(); });
}

}  // namespace gramtile
