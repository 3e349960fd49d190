#pragma once

#include <string>

#include "data/samples.hpp"
#include "gramtile/data/options.hpp"
#include "store/result_file.hpp"

namespace gramtile {

/// Writes samples, and the settings that they were read with, under `group`. Collective.
void write_samples(ResultFile& file, const std::string& group, const Samples& samples,
                   const ReaderOptions& reader);

/// Samples that `write_samples` stored, in a file that outlives this object.
class StoredSamples {
 public:
  StoredSamples(const Hdf5File& file, std::string group);

  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] const Contents& contents() const { return contents_; }
  [[nodiscard]] ReaderOptions reader_options() const;

  /// Each rank reads only its own share of `range`. Collective.
  [[nodiscard]] Samples read(const Communicator& comm, Range range) const;

 private:
  [[nodiscard]] std::vector<Index> read_starts(const std::string& counts_name,
                                               const std::string& array) const;
  template <class T>
  [[nodiscard]] Ragged<T> read_rows(const std::string& array, std::span<const Index> starts,
                                    Range samples, Index width = 1) const;

  const Hdf5File& file_;
  std::string group_;
  Index size_;
  Contents contents_;
  std::vector<Index> vertex_starts_;
  std::vector<Index> edge_starts_;
  std::vector<Index> vector_starts_;
  std::vector<Index> string_starts_;
};

}  // namespace gramtile
