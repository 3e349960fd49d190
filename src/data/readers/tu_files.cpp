#include "data/readers/tu_files.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"

namespace gramtile {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kIndicatorSuffix = "_graph_indicator.txt";

std::vector<Path> entries_of(const Path& folder) {
  std::error_code error;
  std::vector<Path> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    // Hidden files include the `._NAME` twins that macOS leaves.
    if (!entry.path().filename().string().starts_with('.')) entries.push_back(entry.path());
  }
  std::ranges::sort(entries);
  return entries;
}

/// The graph indicators that are the fewest levels below `folder`.
std::vector<Path> nearest_indicators(const Path& folder) {
  constexpr int kDeepest = 3;  // ROOT/NAME/raw/
  std::vector<Path> level{folder};
  std::vector<Path> found;
  for (int depth = 0; depth < kDeepest && found.empty(); ++depth) {
    for (const Path& parent : std::exchange(level, {})) {
      for (const Path& entry : entries_of(parent)) {
        (lower_case(entry.string()).ends_with(kIndicatorSuffix) ? found : level).push_back(entry);
      }
    }
  }
  return found;
}

}  // namespace

std::vector<Path> TuFiles::all() const {
  std::vector<Path> paths{edges, graph_indicator};
  for (const auto& path :
       {vertex_labels, vertex_attributes, edge_labels, graph_labels, graph_attributes}) {
    if (path) paths.push_back(*path);
  }
  return paths;
}

TuFiles find_tu_files(const Path& folder) {
  std::error_code error;
  const fs::directory_iterator readable(folder, error);
  if (error == std::errc::not_a_directory) {
    refuse("{} is a file; give the folder of a TUDataset, unpacked", folder.string());
  }
  if (error) refuse("cannot read {}: {}", folder.string(), error.message());

  const std::vector<Path> indicators = nearest_indicators(folder);
  if (indicators.empty()) {
    refuse("{} is not a TUDataset folder: it has no NAME{}", folder.string(), kIndicatorSuffix);
  }
  if (indicators.size() > 1) {
    refuse("{} holds several data sets, such as {} and {}; give a folder with just one",
           folder.string(), indicators[0].string(), indicators[1].string());
  }
  std::string stem = indicators[0];
  stem.resize(stem.size() - kIndicatorSuffix.size());
  const std::vector<Path> siblings = entries_of(indicators[0].parent_path());
  const auto sibling = [&](std::string_view part) -> std::optional<Path> {
    const std::string wanted = lower_case(fmt::format("{}_{}.txt", stem, part));
    for (const Path& path : siblings) {
      if (lower_case(path.string()) == wanted) return path;
    }
    return std::nullopt;
  };
  const std::optional<Path> edges = sibling("A");
  if (!edges) refuse("{}_A.txt is missing; it lists the edges, and may be empty", stem);
  return {*edges,
          indicators[0],
          sibling("node_labels"),
          sibling("node_attributes"),
          sibling("edge_labels"),
          sibling("graph_labels"),
          sibling("graph_attributes")};
}

}  // namespace gramtile
