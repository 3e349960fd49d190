#include "data/parsing/formats.hpp"

#include "core/errors.hpp"
#include "core/registration.hpp"
#include "core/text.hpp"
#include "data/input/encoding.hpp"

namespace gramtile {

// Any text is a table, so that comes last. Each function is in its format's own file.
static const std::vector<Format>& formats() {
  static const std::vector<Format> all{
      // In the order in which they are tried.
      GRAMTILE_ENTRY(Format, tu_format),     GRAMTILE_ENTRY(Format, ogb_format),
      GRAMTILE_ENTRY(Format, hdf5_format),   GRAMTILE_ENTRY(Format, graphml_format),
      GRAMTILE_ENTRY(Format, sdf_format),    GRAMTILE_ENTRY(Format, jsonl_format),
      GRAMTILE_ENTRY(Format, graph6_format), GRAMTILE_ENTRY(Format, libsvm_format),
      GRAMTILE_ENTRY(Format, table_format),
  };
  return all;
}

namespace {

const Format& named_format(const std::string& name) {
  const auto found = std::ranges::find(formats(), lower_case(name), &Format::name);
  if (found != formats().end()) return *found;
  refuse("there is no format {}; the formats are: {}", quote(name), join(format_names()));
}

bool has_ending(const InputFile& file, const Format& format) {
  return std::ranges::any_of(format.endings, [name = file.plain_name()](const std::string& ending) {
    return name.ends_with(ending);
  });
}

const Format& format_of(const InputFile& file) {
  for (const Format& format : formats()) {
    if (has_ending(file, format)) return format;
  }
  const std::string start = read_bytes(narrowed(open_bytes(file), file.name()), Index{64} << 10);
  const std::string_view text =
      std::string_view(start).substr(start.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  for (const Format& format : formats()) {
    if (format.recognises && format.recognises(text)) return format;
  }
  return formats().back();
}

/// The one file of a folder or an archive that is data.
InputFile only_data_file(const Input& input) {
  if (find_file(input, "xl/workbook.xml") || find_file(input, "/content.xml")) {
    refuse("{} is a spreadsheet; save its sheet as CSV", input.name);
  }
  std::vector<InputFile> files = input.files;
  if (files.size() > 1) {
    std::erase_if(files,
                  [](const InputFile& file) { return !is_format_ending(file.plain_name()); });
  }
  if (files.size() == 1) return files[0];
  if (files.empty()) {
    refuse(
        "{} holds no data set: no NAME_graph_indicator.txt of a TUDataset, no OGB files, and no "
        "file in a known format",
        input.name);
  }
  refuse("{} holds several data files, such as {} and {}; give just one", input.name,
         files[0].name(), files[1].name());
}

/// Finds the format, and leaves `input` with just the files of the data set.
const Format& choose_format(Input& input, const std::optional<std::string>& name) {
  const Format* const named = name ? &named_format(*name) : nullptr;
  if (input.container) {
    for (const Format& format : formats()) {
      if (!format.gather || (named != nullptr && named != &format)) continue;
      if (std::vector<InputFile> files = format.gather(input); !files.empty()) {
        input.files = std::move(files);
        return format;
      }
    }
    input.files = {only_data_file(input)};
  }
  if (named == nullptr && input.files[0].plain_name().ends_with("_a.txt") && !input.container) {
    const std::string stem = input.name.substr(0, lower_case(input.name).rfind("_a.txt"));
    if (exists(Path(stem + "_graph_indicator.txt"))) {
      refuse("{} is one file of a TUDataset; give its folder", input.name);
    }
  }
  const Format& format = named != nullptr ? *named : format_of(input.files[0]);
  if (format.gather && format.endings.empty()) {
    refuse("{} is not a folder or an archive in the {} format", input.name, format.name);
  }
  return format;
}

void require_applicable(const Format& format, const Input& input, const ReadRequest& request) {
  const ReaderOptions& reader = request.options.reader;
  if (reader.edge_labels == "degree")
    refuse("--edge-labels is given, none or an attribute's name, not degree");
  if (!input.array.empty() && format.name != "hdf5") {
    refuse("{} is not an HDF5 file, so it has no array {}", input.files[0].name(), input.array);
  }
  // A model's settings came from another file, and need not suit this one.
  if (request.needed) return;
  for (const std::string& choice : {reader.vertex_labels, reader.edge_labels}) {
    if (!is_label_key(choice) || format.has_label_keys) continue;
    refuse("labels in the {} format are given, none or (for vertices) degree, not {}", format.name,
           quote(choice));
  }
  if (!format.builds_from_cells && (reader.string_column || !reader.vector_columns.empty())) {
    refuse("--string-column and --vector-columns do not apply to the {} format", format.name);
  }
  if (reader.smiles_column && format.name != "table") {
    refuse("--smiles-column applies to tables, and {} is in the {} format", input.name,
           format.name);
  }
}

}  // namespace

std::pair<std::string, std::unique_ptr<Reader>> open_reader(Job& job, const ReadRequest& request) {
  Input input;
  const Format* format = &formats().back();
  job.comm().together([&] {
    input = find_input(request.options.path);
    format = &choose_format(input, request.options.format);
    require_applicable(*format, input, request);
  });
  return {format->name, format->open(job, input, request)};
}

std::vector<std::string> format_names() {
  std::vector<std::string> names;
  for (const Format& format : formats()) names.push_back(format.name);
  return names;
}

bool is_format_ending(const std::string& name) {
  return std::ranges::any_of(formats(),
                             [&](const Format& format) { return has_ending({name}, format); });
}

}  // namespace gramtile
