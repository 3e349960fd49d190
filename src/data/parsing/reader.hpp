#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "data/dataset.hpp"
#include "data/input/input_file.hpp"
#include "parallel/job.hpp"

namespace gramtile {

struct ReadRequest {
  DataOptions options;
  std::vector<std::string> kept;             ///< Columns to copy as they are.
  std::string kept_flag = "--keep-columns";  ///< The option that named them.
  bool keep_all = false;
  bool precomputed = false;   ///< A matrix holds kernel values, not vectors.
  bool usual_targets = true;  ///< Where `options` names none.
  /// For data that is compared with a training set: what the kernel needs of it.
  std::optional<Contents> needed;
  /// Columns that `options` names because the training set had them.
  std::set<std::string> may_lack;

  /// Every column that an option names.
  [[nodiscard]] std::vector<std::string> named_columns() const;
};

/// What a reader knows of its data before it reads the samples. The same on every rank.
struct Schema {
  std::string name;
  std::vector<Path> files;
  Contents contents;
  std::vector<Column> columns;  ///< Without cells.
  std::vector<std::string> usual_targets;
  bool guessed_target = false;  ///< The usual target is merely the one column that is left.
  ReaderOptions settings;       ///< With what the reader chose filled in.
  std::vector<std::string> notes;

  /// The column of this name in any letter case, or the columns of this group. Refuses a name that
  /// two columns have, and, unless it `may_lack`, one that none has. `flag` is for the message.
  [[nodiscard]] std::vector<Index> find(const std::string& column, std::string_view flag,
                                        bool may_lack = false) const;
  /// For messages: cut short if there are many.
  [[nodiscard]] std::string column_list() const;
};

/// A schema with what every reader fills in alike.
Schema start_schema(const Input& input, const ReadRequest& request);

enum class ColumnUse {
  text,
  number,  ///< Numbers are respelled as `parse_number` takes them; an ambiguous one is invalid.
  either,  ///< The same, but an ambiguous one stays as it is.
};

struct WantedColumn {
  Index position;
  ColumnUse use;
};

/// Reads one format.
class Reader {
 public:
  virtual ~Reader() = default;

  [[nodiscard]] const Schema& schema() const { return schema_; }

  /// The next samples, with the `wanted` columns in `columns`, or nothing at the end. A reader
  /// gives at most `most`, unless it can only give all at once. Collective.
  virtual std::optional<Dataset> next(Job& job, std::span<const WantedColumn> wanted,
                                      Index most) = 0;

  /// Roughly, on rank 0; 0 where the format cannot tell.
  [[nodiscard]] virtual double fraction_read() const { return 0; }

 protected:
  Schema& schema_to_fill() { return schema_; }
  /// The wanted columns, with no cells yet.
  [[nodiscard]] std::vector<Column> empty_columns(std::span<const WantedColumn> wanted) const;

 private:
  Schema schema_;
};

/// The samples in one batch: enough to keep every rank busy, and few enough to stay small.
Index batch_size(const Communicator& comm);

/// Whether a choice of `--vertex-labels` or `--edge-labels` names an attribute.
bool is_label_key(const std::string& choice);

}  // namespace gramtile
