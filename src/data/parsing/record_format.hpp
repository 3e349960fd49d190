// Formats in which each sample is one piece of text. Rank 0 cuts the input into records, which
// takes little time and keeps line numbers right; all ranks and threads parse them.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "data/parsing/reader.hpp"

namespace gramtile {

struct Record {
  std::string text;
  Index line = 0;  ///< Where it starts.
  Index file = 0;  ///< Its position among the input's files.
};

/// Gives the next record, or false at the end.
using RecordStream = std::function<bool(Record&)>;

/// A record for each line that is not blank, and that `is_comment` does not say so of.
RecordStream line_records(const InputFile& file, bool (*is_comment)(std::string_view) = nullptr);

/// Thrown for a record that is no sample. It spoils only that one.
class InvalidSample : public std::runtime_error {
 public:
  template <class... Args>
  explicit InvalidSample(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

struct ParsedRecord {
  std::vector<Label> vertex_labels;
  std::vector<Edge> edges;  ///< As listed.
  std::vector<double> attributes;
  std::vector<Coordinate> vector;
  /// In the order of the schema's columns; or, if there are `names`, under those.
  std::vector<std::string> cells;
  std::vector<std::string> names;

  void add_field(std::string name, std::string value) {
    names.push_back(std::move(name));
    cells.push_back(std::move(value));
  }
};

class RecordFormat {
 public:
  virtual ~RecordFormat() = default;

  /// From the first record on.
  [[nodiscard]] virtual RecordStream records() const = 0;

  /// Fills in the cells first, so that an invalid sample keeps its id. Several threads call it.
  virtual void parse(std::string_view text, ParsedRecord& parsed, LabelTable& labels) const = 0;

  /// Says what the samples hold, and which columns there are. This default finds the columns, and
  /// the number of vertex attributes, by parsing the first records.
  virtual void survey(const ReadRequest& request, Schema& schema);

  /// A cell that is a number, respelled as `parse_number` takes it; any other as it is.
  [[nodiscard]] virtual std::string respell_number(const std::string& cell) const { return cell; }
};

/// `make` builds the format, and may refuse. Collective.
std::unique_ptr<Reader> open_records(Job& job, const Input& input, const ReadRequest& request,
                                     const std::function<std::unique_ptr<RecordFormat>()>& make);

template <class Parser>
std::unique_ptr<Reader> open_records_as(Job& job, const Input& input, const ReadRequest& request) {
  return open_records(job, input, request,
                      [&] { return std::make_unique<Parser>(input, request); });
}

/// The name of the field that holds a record's title, which is never guessed to be the target.
inline constexpr std::string_view kTitleField = "title";

/// The deepest that JSON and XML may nest.
inline constexpr Index kDeepestMarkup = 64;

/// Where to look for a label, most wanted first, given the user's `choice`. `own_name` is
/// `node_label` or `edge_label`.
std::vector<std::string> label_keys(const std::string& choice, const std::string& own_name);

}  // namespace gramtile
