#pragma once

#include "commands/steps/run.hpp"
#include "core/text.hpp"
#include "learn/prediction/prediction_file.hpp"

namespace gramtile {

inline bool is_table(const Path& path) { return lower_case(path.extension().string()) == ".csv"; }

/// A `prediction` result, or a CSV table if the name ends so. Everything is collective.
class PredictionOutput {
 public:
  PredictionOutput(Run& run, const OutputRequest& request, const Model& model)
      : run_(run), model_(model) {
    if (is_table(request.path)) {
      table_.emplace(run.comm(), request);
    } else {
      result_.emplace(run.comm(), request, "prediction");
    }
  }

  void append(const Predictions& batch) {
    const auto phase = run_.job().phase(Phase::write);
    rows_ += std::ssize(batch.ids);
    if (result_)
      return result_->edit([&](Hdf5File& file) { append_predictions(file, model_, batch); });
    run_.comm().on_root([&] {
      const File file(table_->partial(), File::Mode::write);
      if (bytes_ == 0) file.truncate();  // a job that resumes writes all rows again
      const std::string text = csv_rows(model_, batch, bytes_ == 0);
      file.write(std::exchange(bytes_, bytes_ + std::ssize(text)), text);
    });
  }

  [[nodiscard]] Index rows() const { return rows_; }

  Summary finish(const OutputOptions& options, const Kernel& kernel,
                 const std::string& data_fingerprint) {
    if (result_) return run_.finish(*result_, options, kernel.text, data_fingerprint);
    table_->commit();
    return run_.finish();
  }

 private:
  Run& run_;
  const Model& model_;
  std::optional<ResultFile> result_;
  std::optional<PendingOutput> table_;
  Index rows_ = 0;
  Index bytes_ = 0;
};

}  // namespace gramtile
