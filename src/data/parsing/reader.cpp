#include "data/parsing/reader.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"

namespace gramtile {

std::vector<std::string> ReadRequest::named_columns() const {
  std::vector<std::string> names = options.targets;
  const ReaderOptions& reader = options.reader;
  names.insert(names.end(), kept.begin(), kept.end());
  names.insert(names.end(), reader.vector_columns.begin(), reader.vector_columns.end());
  for (const auto& name : {reader.id_column, reader.smiles_column, reader.string_column}) {
    if (name) names.push_back(*name);
  }
  return names;
}

std::vector<Index> Schema::find(const std::string& column, std::string_view flag,
                                bool may_lack) const {
  const auto matching = [&](const auto& matches) {
    std::vector<Index> positions = indices({0, std::ssize(columns)});
    std::erase_if(positions, [&](Index i) { return !matches(columns[i]); });
    return positions;
  };
  const std::string lower = lower_case(column);
  std::vector<Index> found = matching([&](const Column& each) { return each.name == column; });
  if (found.empty())
    found = matching([&](const Column& each) { return lower_case(each.name) == lower; });
  if (found.size() > 1) {
    refuse("{} has {} columns called {} (the first two are {} and {}); rename all but one", name,
           found.size(), quote(column), found[0] + 1, found[1] + 1);
  }
  if (found.empty() && !lower.empty()) {
    found = matching([&](const Column& each) { return lower_case(each.group) == lower; });
  }
  if (found.empty() && !may_lack) {
    refuse("{} has no column {} for {}; it has {}", name, quote(column), flag, column_list());
  }
  return found;
}

std::string Schema::column_list() const {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const Column& column : columns) names.push_back(quote(column.name));
  return names.empty() ? "no columns" : abridged(names, 30);
}

Schema start_schema(const Input& input, const ReadRequest& request) {
  Schema schema{.name = input.name, .settings = request.options.reader};
  for (const InputFile& file : input.files) {
    if (schema.files.empty() || schema.files.back() != file.path) schema.files.push_back(file.path);
  }
  return schema;
}

std::vector<Column> Reader::empty_columns(std::span<const WantedColumn> wanted) const {
  std::vector<Column> columns;
  columns.reserve(wanted.size());
  for (const WantedColumn& column : wanted) columns.push_back(schema_.columns[column.position]);
  return columns;
}

Index batch_size(const Communicator& comm) {
  return std::max<Index>(16384, Index{256} * comm.size());
}

bool is_label_key(const std::string& choice) {
  return choice != "given" && choice != "none" && choice != "degree";
}

}  // namespace gramtile
