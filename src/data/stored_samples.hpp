#pragma once

#include <string>

#include "data/samples.hpp"
#include "gramtile/data/options.hpp"
#include "store/result_file.hpp"

namespace gramtile {

/// Writes samples, and the settings that they were read with, under `group`. Collective.
void write_samples(ResultFile& file, const std::string& group, const Samples& samples,
                   const ReaderOptions& reader);

/// Each rank reads its own share alone. Collective.
Samples read_samples(const Communicator& comm, const Hdf5File& file, const std::string& group);

ReaderOptions read_reader_options(const Hdf5File& file, const std::string& group);

}  // namespace gramtile
