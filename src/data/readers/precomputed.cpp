// A stored Gram matrix as a data set, in which a sample is the number of a row. The matrix is
// looked over once, since a solver would take a NaN or a lopsided matrix without complaint.
#include <cmath>

#include "core/errors.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "data/parsing/hdf5_arrays.hpp"
#include "data/stored_matrix.hpp"
#include "data/stored_targets.hpp"
#include "data/targets.hpp"

namespace gramtile {
namespace {

class PrecomputedReader final : public Hdf5Reader {
 public:
  PrecomputedReader(std::shared_ptr<const Hdf5File> file, const Input& input,
                    const ReadRequest& request)
      : file_(std::move(file)),
        ours_(input.array.empty()),
        training_(!request.needed),
        array_(ours_ ? "/K" : input.array),
        shape_(file_->shape(array_, 2)) {
    Schema& schema = schema_to_fill() = start_schema(input, request);
    if (file_->is_text(array_)) refuse("{} is not a matrix of numbers", input.name);
    schema.contents.matrix = std::make_shared<StoredMatrix>(file_, array_, ours_ || training_);
    schema.contents.matrix_columns = std::to_string(shape_[1]);
    if (ours_) {
      describe_result(schema);
    } else {
      foreign_columns_.emplace(*file_, array_, request, schema);
    }
    if (training_ && shape_[0] != shape_[1]) {
      refuse("{} is {} x {}, and training needs a square matrix", input.name, shape_[0], shape_[1]);
    }
  }

  /// Collective.
  void look_over(const Communicator& comm) {
    const Range mine = Partition::even(comm, shape_[0]).mine();
    // uᵀKv − vᵀKu for random u and v shows any asymmetry, with no need of the columns.
    Table probes(training_ ? shape_[0] : 0, 2);
    Random random(0, 0);
    for (double& entry : probes.values()) entry = random.uniform() - 0.5;
    std::vector<double> diagonal;
    double asymmetry = 0;
    double squares = 0;
    comm.together([&] {
      const Index height = std::max<Index>(1, (Index{1} << 20) / std::max<Index>(shape_[1], 1));
      for (Index first = mine.begin; first < mine.end; first += height) {
        const Range rows = mine.window(first, height);
        const Table band(rows.size(), shape_[1], file_->read<double>(array_, rows));
        squares += checked_squares(band, first);
        if (!training_) continue;
        const Table images = product_of(band, probes);
        for (Index i = 0; i < band.rows(); ++i) {
          asymmetry += probes(first + i, 0) * images(i, 1) - probes(first + i, 1) * images(i, 0);
          diagonal.push_back(band(i, first + i));
        }
      }
    });
    if (std::abs(comm.sum(asymmetry)) > 1e-6 * std::sqrt(comm.sum(squares))) {
      refuse("{} is not symmetric, so it is not a Gram matrix", schema().name);
    }
    diagonal_ = comm.concatenate(diagonal);
    comm.together([&] {
      if (!training_)
        diagonal_ = ours_ ? file_->read<double>("/row_diagonal") : Buffer<double>(shape_[0], 1);
    });
  }

 private:
  void describe_result(Schema& schema) {
    if (file_->text_attribute("/", "values") != "kernel") {
      refuse("{} holds distances, not kernel values; make it without --distance", schema.name);
    }
    const std::string columns = file_->text_attribute("/", "column_fingerprint");
    if (training_ && columns != file_->text_attribute("/", "data_fingerprint")) {
      refuse(
          "{} has other samples in its rows than in its columns; training needs a matrix that "
          "was made without --against",
          schema.name);
    }
    const std::string kernel = file_->text_attribute("/", "kernel");
    schema.contents.matrix_columns += fmt::format(" samples {} under {}", columns, kernel);
    schema.notes.push_back("precomputed with " + kernel);
    targets_ = read_targets(*file_);
    for (const std::string& name : targets_.names)
      schema.columns.push_back({name, schema.name, targets_.task});
    schema.usual_targets = targets_.names;
  }

  [[nodiscard]] double checked_squares(const Table& band, Index first_row) const {
    double squares = 0;
    for (Index i = 0; i < band.rows(); ++i) {
      squares = std::transform_reduce(band.row(i).begin(), band.row(i).end(), band.row(i).begin(),
                                      squares);
      if (!std::isfinite(squares) || (training_ && band(i, first_row + i) < 0)) {
        refuse("{}, row {}: {}", schema().name, first_row + i + 1,
               std::isfinite(squares) ? "its diagonal entry is negative, which no kernel's is"
                                      : "it holds a value that is not finite, or is above 1e150");
      }
    }
    return squares;
  }

  [[nodiscard]] Texts target_cells(Index target, Range rows) const {
    Texts cells;
    for (const Index i : indices(rows)) cells.add_row(targets_.text(i, target));
    return cells;
  }

  [[nodiscard]] Index size() const override { return shape_[0]; }

  void read(const Communicator& comm, Range rows, std::span<const WantedColumn> wanted,
            Dataset& data) const override {
    data.samples.partition = Partition::even(comm, rows.size());
    const Range mine = rows.piece(comm.rank(), comm.size());
    comm.together([&] {
      for (const Index row : indices(mine))
        data.samples.vectors.add_row(std::array{Coordinate{row, diagonal_.at(row)}});
      if (ours_) data.ids = to_texts(file_->read_text("/row_ids", mine));
      for (std::size_t j = 0; j < wanted.size(); ++j) {
        data.columns[j].cells = foreign_columns_ ? foreign_columns_->cells(wanted[j].position, mine)
                                                 : target_cells(wanted[j].position, mine);
      }
    });
  }

  std::shared_ptr<const Hdf5File> file_;
  bool ours_;
  bool training_;
  std::string array_;
  std::vector<Index> shape_;
  std::optional<ArrayColumns> foreign_columns_;
  Targets targets_;
  Buffer<double> diagonal_;
};

}  // namespace

std::unique_ptr<Reader> open_precomputed(Job& job, std::shared_ptr<const Hdf5File> file,
                                         const Input& input, const ReadRequest& request) {
  std::unique_ptr<PrecomputedReader> reader;
  job.comm().together(
      [&] { reader = std::make_unique<PrecomputedReader>(std::move(file), input, request); });
  reader->look_over(job.comm());
  return reader;
}

}  // namespace gramtile
