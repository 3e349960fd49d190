// Files that give one property for each vertex, edge or graph of a whole data set. Everything here
// is collective.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "data/input/line_share.hpp"
#include "data/parsing/reader.hpp"

namespace gramtile {

/// What a file has a row for each of.
struct Described {
  const Partition& rows;
  std::string counted_in;  ///< The file that says how many there are.
};

/// Refuses a file with another number of rows.
void require_rows(const LineShare& file, const Described& described);

/// The labels of this rank's share. Without a file, none.
Buffer<Label> read_labels(const Communicator& comm, const std::optional<InputFile>& input,
                          const Described& described, LabelTable& table);

/// Visits this rank's rows as fields, and returns how many every row of the file has.
Index for_each_record(
    const Communicator& comm, const LineShare& file,
    const std::function<void(const Row&, const std::vector<std::string>&)>& visit);

/// The columns of files that have a row for each graph.
class GraphColumns {
 public:
  /// Each field is a column: `name`, or `name_1`, `name_2`, ... if there are several.
  void add_fields(const Communicator& comm, const InputFile& input, const std::string& name,
                  Task task, EmptyCells empty_cells);
  /// Each row is one class.
  void add_classes(const Communicator& comm, const InputFile& input, const std::string& name);

  /// Empty if no file was added.
  [[nodiscard]] std::optional<Described> described() const;
  /// Names the columns in `schema`, and makes those of the first file its usual targets.
  void describe(Schema& schema) const;
  /// Gives each rank the cells of the graphs that it holds in `data`.
  void deliver(const Communicator& comm, std::span<const WantedColumn> wanted, Dataset& data) const;

 private:
  /// Brings a file's cells in line with those of the first.
  void add(const Communicator& comm, const LineShare& file, std::vector<Column> columns);

  std::string counted_in_;
  Partition rows_;
  Buffer<Index> lines_;
  std::vector<Column> columns_;
};

}  // namespace gramtile
