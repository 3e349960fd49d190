// The program's commands. Each that takes a session is collective: all of its ranks call it with
// the same options, and all get the same summary or the same `Error`.
#pragma once

#include "gramtile/commands/options.hpp"
#include "gramtile/commands/summary.hpp"
#include "gramtile/core/error.hpp"
#include "gramtile/parallel/session.hpp"

namespace gramtile {

/// Streams the Gram matrix to a file.
Summary gram(const Session& session, const GramOptions& options);

/// Writes the sparse matrix X with X·Xᵀ = K.
Summary features(const Session& session, const FeaturesOptions& options);

/// Trains a model.
Summary fit(const Session& session, const FitOptions& options);

/// Cross-validates candidates, and refits the best.
Summary cv(const Session& session, const CvOptions& options);

/// Applies the result of `fit`, `cv` or `pca` to new samples.
Summary predict(const Session& session, const PredictOptions& options);

/// Finds kernel principal components.
Summary pca(const Session& session, const PcaOptions& options);

/// Finds the pre-images of vectors that are projected on principal components.
Summary denoise(const Session& session, const DenoiseOptions& options);

/// Stores any input as an HDF5 data set, or as a TUDataset folder.
Summary convert(const Session& session, const ConvertOptions& options);

/// Writes made-up data.
Summary generate(const Session& session, const GenerateOptions& options);

/// Says what a data set or a result holds.
Summary info(const Session& session, const InfoOptions& options);

/// Refuses a result that is incomplete or damaged.
Summary verify(const Session& session, const VerifyOptions& options);

/// Works out the memory, the disk space and the time of a job, without running it.
Summary plan(const Session& session, const PlanOptions& options);

/// Writes an HTML page about a result.
Summary report(const Session& session, const ReportOptions& options);

/// Lists the kernels, with their parameters and defaults.
Summary kernels();

}  // namespace gramtile
