// The options that decide a result, as text. A checkpoint serves only a job with the same text, so
// it leaves out the layout, the limits and the paths.
#pragma once

#include <string>

#include "gramtile/commands/options.hpp"

namespace gramtile {

std::string settings_of(const GramOptions& options);
std::string settings_of(const FitOptions& options);
std::string settings_of(const PredictOptions& options);
std::string settings_of(const PcaOptions& options);
std::string settings_of(const CvOptions& options);

}  // namespace gramtile
