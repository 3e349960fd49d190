// Any bytes, in the format that FUZZ_FORMAT names, are refused or else give well-formed samples.
// Files are written to the working folder.
#include <cmath>
#include <cstdlib>
#include <fstream>

#include "core/machine.hpp"
#include "core/text.hpp"
#include "data/source.hpp"
#include "data/targets.hpp"
#include "gramtile/core/error.hpp"
#include "gramtile/parallel/session.hpp"

namespace gramtile {
namespace {

/// A TUDataset's files are parted by `@`.
Path write_input(const std::string& format, std::string_view bytes) {
  if (format != "tu") {
    const char* const name = bytes.size() % 4 == 0 && format == "table" ? "input.smi" : "input";
    std::ofstream(name, std::ios::binary) << bytes;
    return name;
  }
  constexpr std::array kFiles{"graph_indicator", "A",           "graph_labels",
                              "node_labels",     "edge_labels", "node_attributes",
                              "graph_attributes"};
  std::filesystem::remove_all("T");
  std::filesystem::create_directory("T");
  const std::vector<std::string_view> parts = split(bytes, '@');
  for (std::size_t i = 0; i < std::min(parts.size(), kFiles.size()); ++i) {
    if (i >= 2 && parts[i].empty()) continue;
    std::ofstream(std::string("T/T_") + kFiles[i] + ".txt", std::ios::binary) << parts[i];
  }
  return "T";
}

bool is_well_formed(const Sample& sample, const Contents& contents) {
  const Index order = sample.graph.vertex_count();
  return std::ssize(sample.graph.attributes) == order * contents.attribute_count &&
         std::ranges::all_of(sample.graph.edges,
                             [&](const Edge& edge) {
                               return 0 <= edge.from && edge.from < edge.to && edge.to < order;
                             }) &&
         std::ranges::all_of(sample.vector, [](const Coordinate& entry) {
           return entry.index >= 0 && std::isfinite(entry.value);
         });
}

void read_and_check(std::string_view bytes) {
  static const Session session;
  static const std::string format = environment("FUZZ_FORMAT").value_or("table");
  Job job(communicator_of(session), {}, 1, resident_bytes() + (Index{8} << 20));
  try {
    DataSource source(
        job, {{.path = write_input(format, bytes), .format = format, .skip_invalid = true}});
    const Dataset data = source.read(job);
    for (Index i = 0; i < data.size(); ++i) {
      if (!is_well_formed(data.samples[i], data.samples.contents)) std::abort();
    }
    resolve_targets(job.comm(), data, Task::automatic);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::refusal) throw;
  }
}

}  // namespace
}  // namespace gramtile

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  gramtile::read_and_check({bytes, size});
  return 0;
}
