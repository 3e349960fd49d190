// The memory, disk space and time of a job on some ranks, from a calibration.
#pragma once

#include "commands/planning/calibration.hpp"

namespace gramtile {

struct Resources {
  int ranks = 1;
  int threads = 1;
  double budget = 0;  ///< Bytes for each rank.
};

struct Workload {
  Calibration training;
  Index rows = 0;  ///< Of a `gram` or a `predict`.
  double row_seconds = 0;
  Index kernels = 1;
};

struct Forecast {
  GridShape shape;
  Index block = 0;
  std::string solver;
  bool indexable = true;
  double bytes_per_rank = 0;
  double output_bytes = 0;
  double seconds = 0;     ///< Without writing the output.
  bool is_rough = false;  ///< It assumes a number of iterations.
};

Forecast forecast(const GramOptions& options, const Workload& work, const Resources& resources);
Forecast forecast(const FitOptions& options, const Workload& work, const Resources& resources);
Forecast forecast(const PredictOptions& options, const Workload& work, const Resources& resources);
Forecast forecast(const PcaOptions& options, const Workload& work, const Resources& resources);
Forecast forecast(const CvOptions& options, const Workload& work, const Resources& resources);

}  // namespace gramtile
