#include "data/input/input_file.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/input/archive.hpp"

namespace gramtile {
namespace {

namespace fs = std::filesystem;

/// Includes the `__MACOSX` and `._NAME` twins that macOS leaves.
bool is_hidden(std::string_view name) {
  return (name.starts_with('.') && name != "." && name != "..") || name == "__MACOSX";
}

void list_folder(const Path& folder, int levels, std::vector<InputFile>& files) {
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (is_hidden(entry.path().filename().string())) continue;
    if (!entry.is_directory(error)) {
      files.push_back({entry.path()});
    } else if (levels > 1) {
      list_folder(entry.path(), levels - 1, files);
    }
  }
}

/// Pads each run of digits, so that `2.graphml` sorts before `10.graphml`.
std::string natural_key(const InputFile& file) {
  constexpr std::size_t kDigits = 24;
  const std::string name = lower_case(file.name());
  std::string key;
  for (std::size_t i = 0; i < name.size();) {
    const std::size_t end = std::min(name.find_first_not_of("0123456789", i), name.size());
    if (end > i) key.append(kDigits - std::min(kDigits, end - i), '0');
    key.append(name, i, std::max<std::size_t>(end - i, 1));
    i = std::max(end, i + 1);
  }
  return key + '\0' + file.name();
}

void sort_naturally(std::vector<InputFile>& files) {
  std::vector<std::string> keys(files.size());
  std::ranges::transform(files, keys.begin(), natural_key);
  std::vector<Index> order = indices({0, std::ssize(files)});
  std::ranges::sort(order, [&](Index a, Index b) { return keys[a] < keys[b]; });
  files = pick(files, order);
}

}  // namespace

std::string InputFile::plain_name() const {
  std::string plain = lower_case(name());
  if (plain.ends_with(".gz")) plain.resize(plain.size() - 3);
  return plain;
}

Input find_input(const Path& path) {
  Input input{.name = path};
  std::error_code error;
  Path file = path;
  if (const std::size_t colon = input.name.rfind(':');
      colon != std::string::npos && !exists(path, error)) {
    file = input.name.substr(0, colon);
    input.array = input.name.substr(input.name.compare(colon, 2, ":/") == 0 ? colon + 2 : colon + 1)
                      .insert(0, "/");
  }
  if (is_directory(file, error)) {
    const fs::directory_iterator readable(file, error);
    if (error) refuse("cannot read {}: {}", file.string(), error.message());
    constexpr int kLevels = 3;  // ROOT/NAME/raw/
    list_folder(file, kLevels, input.files);
  } else if (exists(file, error) && !is_regular_file(file, error)) {
    refuse("{} is a pipe or a device; save it as a file, which every rank can open", file.string());
  } else if (is_archive(file)) {
    input.files = list_archive(file);
    std::erase_if(input.files, [](const InputFile& each) {
      return std::ranges::any_of(split(each.member, '/'), is_hidden);
    });
  } else {
    input.files.push_back({file});
    return input;
  }
  input.container = true;
  sort_naturally(input.files);
  return input;
}

std::vector<InputFile> shallowest(const Input& input, std::string_view ending) {
  std::vector<InputFile> found;
  Index least = std::numeric_limits<Index>::max();
  for (const InputFile& file : input.files) {
    const std::string name = file.plain_name();
    const Index depth = std::ranges::count(name, '/');
    if (!name.ends_with(ending) || depth > least) continue;
    if (depth < std::exchange(least, depth)) found.clear();
    found.push_back(file);
  }
  return found;
}

std::optional<InputFile> find_file(const Input& input, std::string_view ending) {
  const std::vector<InputFile> found = shallowest(input, ending);
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

std::vector<InputFile> gather_around(const Input& input, std::string_view marker,
                                     std::span<const std::string_view> endings) {
  const std::vector<InputFile> markers = shallowest(input, marker);
  if (markers.empty()) return {};
  std::string stem = markers[0].plain_name();
  for (const InputFile& other : markers) {
    if (other.plain_name() == stem) continue;
    refuse("{} holds several data sets, such as {} and {}; give a folder with just one", input.name,
           markers[0].name(), other.name());
  }
  stem.resize(stem.size() - marker.size());
  std::vector<InputFile> files = input.files;
  std::erase_if(files, [&](const InputFile& file) {
    const std::string name = file.plain_name();
    return !name.starts_with(stem) ||
           std::ranges::find(endings, name.substr(stem.size())) == endings.end();
  });
  return files;
}

}  // namespace gramtile
