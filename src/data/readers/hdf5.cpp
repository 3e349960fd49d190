// HDF5: a data set that `convert` wrote, or any matrix with a vector in each row. Each rank reads
// only its own rows.
#include <cmath>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/input/byte_stream.hpp"
#include "data/parsing/formats.hpp"
#include "data/parsing/hdf5_arrays.hpp"
#include "data/stored_dataset.hpp"

namespace gramtile {
namespace {

std::unique_ptr<Hdf5File> open_hdf5(const InputFile& input) {
  if (input.member.empty() && Hdf5File::is_hdf5(input.path)) {
    return std::make_unique<Hdf5File>(input.path, Hdf5File::Mode::read);
  }
  // HDF5 needs to seek, so a packed file is unpacked into memory.
  ByteStream bytes = open_bytes(input);
  if (peek_bytes(bytes, 4) != "\x89HDF") refuse("{} is not an HDF5 file", input.name());
  return std::make_unique<Hdf5File>(input.name(), read_bytes(bytes, INT64_MAX));
}

class ConvertedReader final : public Hdf5Reader {
 public:
  ConvertedReader(std::unique_ptr<Hdf5File> file, const Input& input, const ReadRequest& request)
      : file_(std::move(file)), stored_(*file_) {
    Schema& schema = schema_to_fill() = start_schema(input, request);
    schema.contents = stored_.samples().contents();
    schema.columns = stored_.columns();
    schema.usual_targets = stored_.target_names();
    schema.settings = merged_settings(stored_.samples().reader_options(), request);
  }

 private:
  /// Labels were settled by `convert`. They can still be dropped or replaced by degrees.
  [[nodiscard]] ReaderOptions merged_settings(ReaderOptions stored,
                                              const ReadRequest& request) const {
    const ReaderOptions& asked = request.options.reader;
    const ReaderOptions usual;
    const auto differs = [&](auto ReaderOptions::*setting) {
      return asked.*setting != stored.*setting &&
             (request.needed || asked.*setting != usual.*setting);
    };
    const auto refuse_setting = [&](std::string_view flag) {
      refuse("{} was converted with other {} than {}; convert it again", file_->path().string(),
             flag, request.needed ? "the training set" : "these");
    };
    if (differs(&ReaderOptions::atom_labels)) refuse_setting("--atom-labels");
    if (differs(&ReaderOptions::vertex_labels)) {
      if (asked.vertex_labels != "degree" && asked.vertex_labels != "none")
        refuse_setting("--vertex-labels");
      stored.vertex_labels = asked.vertex_labels;
    }
    if (differs(&ReaderOptions::edge_labels)) {
      if (asked.edge_labels != "none") refuse_setting("--edge-labels");
      stored.edge_labels = asked.edge_labels;
    }
    const auto same_name = [](const std::string& a, const std::string& b) {
      return lower_case(a) == lower_case(b);
    };
    if (!asked.vector_columns.empty() && !stored.vector_columns.empty() &&
        !std::ranges::equal(asked.vector_columns, stored.vector_columns, same_name)) {
      refuse_setting("--vector-columns");
    }
    if (asked.id_column) stored.id_column = asked.id_column;
    return stored;
  }

  [[nodiscard]] Index size() const override { return stored_.samples().size(); }

  void read(const Communicator& comm, Range rows, std::span<const WantedColumn> wanted,
            Dataset& data) const override {
    data.samples = stored_.samples().read(comm, rows);
    const Range mine = rows.piece(comm.rank(), comm.size());
    comm.together([&] {
      data.ids = stored_.ids(mine);
      if (rows.begin == 0) data.labels = stored_.labels();
      for (std::size_t j = 0; j < wanted.size(); ++j)
        data.columns[j].cells = stored_.cells(wanted[j].position, mine);
    });
  }

  std::unique_ptr<Hdf5File> file_;
  StoredDataset stored_;
};

class MatrixReader final : public Hdf5Reader {
 public:
  MatrixReader(std::unique_ptr<Hdf5File> file, const Input& input, const ReadRequest& request)
      : file_(std::move(file)), array_(input.array), shape_(file_->shape(array_)) {
    if (shape_.empty() || file_->is_text(array_))
      refuse("{} is not a matrix of numbers", input.name);
    Schema& schema = schema_to_fill() = start_schema(input, request);
    schema.contents = {.vectors = true, .dimension = file_->row_size(array_)};
    if (schema.contents.dimension == 0) refuse("the rows of {} are empty", input.name);
    columns_.emplace(*file_, array_, request, schema);
  }

  /// What a vector takes in memory, at most.
  [[nodiscard]] double row_bytes() const {
    return sizeof(Coordinate) * static_cast<double>(schema().contents.dimension);
  }
  [[nodiscard]] Index size() const override { return shape_[0]; }

 private:
  void read(const Communicator& comm, Range rows, std::span<const WantedColumn> wanted,
            Dataset& data) const override {
    data.samples.partition = Partition::even(comm, rows.size());
    const Range mine = rows.piece(comm.rank(), comm.size());
    const Index width = schema().contents.dimension;
    comm.together([&] {
      const Buffer<double> values = file_->read<double>(array_, mine);
      for (Index i = 0; i < mine.size(); ++i) {
        const auto row = slice(values, {i * width, (i + 1) * width});
        const bool finite =
            std::ranges::all_of(row, [](double value) { return std::isfinite(value); });
        for (Index k = 0; finite && k < width; ++k) {
          if (row[k] != 0) data.samples.vectors.values.push_back({k, row[k]});
        }
        data.samples.vectors.end_row();
        data.problems.add_row(
            finite ? std::string()
                   : fmt::format("{}, sample {}: it holds a value that is not finite",
                                 schema().name, mine.begin + i + 1));
      }
      for (std::size_t j = 0; j < wanted.size(); ++j)
        data.columns[j].cells = columns_->cells(wanted[j].position, mine);
    });
  }

  std::unique_ptr<Hdf5File> file_;
  std::string array_;
  std::vector<Index> shape_;
  std::optional<ArrayColumns> columns_;
};

std::unique_ptr<Reader> open_hdf5_reader(Job& job, const Input& input, const ReadRequest& request) {
  std::unique_ptr<Reader> reader;
  double bytes = 0;
  std::string kind;
  std::unique_ptr<Hdf5File> file;
  job.comm().together([&] {
    file = open_hdf5(input.files[0]);
    if (!input.array.empty() && file->has(input.array)) {
      if (request.precomputed) return;
      auto matrix = std::make_unique<MatrixReader>(std::move(file), input, request);
      // Data for a model is streamed, and any other is held.
      const Index held =
          request.needed ? batch_size(job.comm()) : request.options.head.value_or(INT64_MAX);
      bytes = matrix->row_bytes() * static_cast<double>(std::min(held, matrix->size()));
      reader = std::move(matrix);
      return;
    }
    if (!input.array.empty() || !file->has_attribute("/", "format_version")) {
      refuse("{} needs the path of a matrix in it, as {}:/path; it has {}", input.files[0].name(),
             input.files[0].name(), abridged(file->arrays(), 20));
    }
    kind = result_kind(*file);
    if (kind != "gram" && kind != "dataset")
      refuse("{} is a {} result, not a data set", input.name, kind);
  });
  if (!kind.empty()) require_intact(job.comm(), *file);
  if (kind == "dataset")
    job.comm().together(
        [&] { reader = std::make_unique<ConvertedReader>(std::move(file), input, request); });
  if (!reader) return open_precomputed(job, std::move(file), input, request);
  if (bytes > 0)
    job.require_memory(bytes / job.comm().size(), "reading " + input.name,
                       "use more nodes, or --head");
  return reader;
}

}  // namespace

Format hdf5_format() {
  return {.name = "hdf5",
          .endings = {".h5", ".hdf5"},
          .recognises = [](std::string_view start) { return start.starts_with("\x89HDF"); },
          .open = open_hdf5_reader};
}

}  // namespace gramtile
