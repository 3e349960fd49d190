#include "data/parsing/hdf5_arrays.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"

namespace gramtile {

std::optional<Dataset> Hdf5Reader::next(Job& job, std::span<const WantedColumn> wanted,
                                        Index most) {
  const Range rows = Range{0, size()}.window(given_, std::min(most, batch_size(job.comm())));
  if (rows.empty()) return std::nullopt;
  given_ = rows.end;
  Dataset data{.columns = empty_columns(wanted)};
  read(job.comm(), rows, wanted, data);
  return data;
}

ArrayColumns::ArrayColumns(const Hdf5File& file, const std::string& matrix,
                           const ReadRequest& request, Schema& schema)
    : file_(file) {
  const Index rows = file.shape(matrix)[0];
  const std::vector<std::string> named = request.named_columns();
  for (const std::string& name : file.arrays()) {
    const std::vector<Index> shape = file.shape(name);
    const bool asked = std::ranges::count(named, name) > 0 && !request.may_lack.contains(name);
    const bool beside = Path(name).parent_path() == Path(matrix).parent_path() && shape.size() == 1;
    if (name == matrix || !(asked || beside)) continue;
    if (shape.empty() || shape.size() > 2 || shape[0] != rows) {
      if (!asked) continue;
      refuse("{} in {} does not have a row for each of the {} vectors", name, file.path().string(),
             with_commas(rows));
    }
    const Index width = file.row_size(name);
    for (Index j = 0; j < width; ++j) {
      schema.columns.push_back({.name = width == 1 ? name : fmt::format("{}_{}", name, j + 1),
                                .source = file.path(),
                                .group = name});
      places_.emplace_back(name, j);
    }
  }
}

Texts ArrayColumns::cells(Index position, Range rows) const {
  const auto& [array, place] = places_[position];
  std::vector<std::string> all;
  if (file_.is_text(array)) {
    all = file_.read_text(array, rows);
  } else {
    for (const double value : file_.read<double>(array, rows))
      all.push_back(fmt::format("{}", value));
  }
  Texts cells;
  const Index width = file_.row_size(array);
  for (Index i = 0; i < rows.size(); ++i) cells.add_row(all[i * width + place]);
  return cells;
}

}  // namespace gramtile
