#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "data/parsing/reader.hpp"

namespace gramtile {

/// A data set that has been found and looked over, and that is then read whole or batch by batch.
/// Everything but the accessors is collective.
class DataSource {
 public:
  DataSource(Job& job, ReadRequest request);

  [[nodiscard]] const Schema& schema() const { return reader_->schema(); }
  [[nodiscard]] const std::string& format() const { return format_; }
  [[nodiscard]] const ReadRequest& request() const { return request_; }

  /// So far, valid or not.
  [[nodiscard]] Index records_read() const { return records_read_; }

  /// All valid samples, each rank its share. Refuses invalid ones unless they are to be skipped.
  Dataset read(Job& job);

  /// The next samples, or nothing at the end. Invalid ones are refused too, or else keep their
  /// place as empty samples. Memory does not grow with the input, unless its format is read whole.
  std::optional<Dataset> next(Job& job);

  /// Roughly, on rank 0; 0 where the format cannot tell.
  [[nodiscard]] double fraction_read() const { return reader_->fraction_read(); }

  /// What the reader found and chose so far, for the summary. Warns of edges with several labels.
  std::vector<std::string> notes(Job& job) const;

 private:
  std::optional<Dataset> next_batch(Job& job, Index most);
  Dataset read_all(Job& job, bool keep_invalid);
  void settle_labels(const Communicator& comm, Dataset& batch);
  void refuse_invalid(const Skipped& invalid, bool more_to_read) const;

  ReadRequest request_;
  std::string format_;
  std::unique_ptr<Reader> reader_;
  std::vector<WantedColumn> wanted_;  ///< The targets, then the kept columns, then the ids if any.
  Index target_count_ = 0;
  bool has_ids_ = false;

  Index records_read_ = 0;
  bool drawn_ = false;
  bool any_vertex_label_ = false;
  bool any_edge_label_ = false;
  EdgeCleanup cleanup_;
};

}  // namespace gramtile
