// The figures for each kind of result. Each reads only as much of a large file as it can show.
#pragma once

#include "core/table.hpp"
#include "report/page.hpp"
#include "store/hdf5_file.hpp"

namespace gramtile {

/// The most that get a figure of their own, and the most marks in one.
inline constexpr Index kMostTargetsShown = 4;
inline constexpr Index kMostPointsShown = 10000;

/// The `wanted` columns of an array's rows, or of at most so many of them, evenly spread.
Table read_columns(const Hdf5File& file, const std::string& array, Range wanted,
                   Index most_rows = INT64_MAX);
/// Says so if not all are shown.
std::string sampling_note(Index shown, Index all, std::string_view things);

void add_gram_figures(Page& page, const Hdf5File& file);
void add_pca_figures(Page& page, const Hdf5File& file);
void add_cv_figures(Page& page, const Hdf5File& file);
void add_model_figures(Page& page, const Hdf5File& file);
void add_prediction_figures(Page& page, const Hdf5File& file);
/// For `features`, and for a converted data set.
void add_size_figures(Page& page, const Hdf5File& file);

}  // namespace gramtile
