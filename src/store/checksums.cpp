#include "store/checksums.hpp"

#include <bit>
#include <cstring>

#include "core/errors.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "parallel/partition.hpp"
#include "store/hdf5_file.hpp"
#include "store/mixed_sum.hpp"

namespace gramtile {
namespace {

constexpr std::array<std::string_view, 5> kTypeNames{"float64", "float32", "int64", "uint8",
                                                     "text"};

std::uint64_t checksum_of(const Elements& values, Index first) {
  if (values.type != Element::text) return mixed_sum(values, first);
  std::vector<Index> hashes;
  for (const std::string& text :
       std::span(static_cast<const std::string*>(values.data), values.count)) {
    // HDF5 keeps a string only up to its first zero byte.
    hashes.push_back(
        std::bit_cast<Index>(hash_text(std::string_view(text).substr(0, text.find('\0'))).low));
  }
  return mixed_sum(hashes, first);
}

std::uint64_t shape_checksum(const Hdf5File& file, const std::string& array) {
  return checksum_of(file.shape(array), 0);
}

std::uint64_t read_checksum(const Hdf5File& file, const std::string& array, Element type,
                            Range rows) {
  const Index first = rows.begin * file.row_size(array);
  if (type == Element::float64) return checksum_of(file.read<double>(array, rows), first);
  if (type == Element::float32) return checksum_of(file.read<float>(array, rows), first);
  if (type == Element::int64) return checksum_of(file.read<Index>(array, rows), first);
  if (type == Element::uint8) return checksum_of(file.read<char>(array, rows), first);
  return checksum_of(file.read_text(array, rows), first);
}

std::uint64_t attribute_checksum(const Hdf5File& file, const std::string& name, Element type) {
  const std::string object = name.substr(0, name.find('@'));
  const std::string own = name.substr(object.size() + 1);
  return type == Element::text ? checksum_of(std::array{file.text_attribute(object, own)}, 0)
                               : checksum_of(std::array{file.integer_attribute(object, own)}, 0);
}

struct Listed {
  std::string name;
  Element type;
  std::string sum;
};

[[noreturn]] void refuse_damaged(const Hdf5File& file, std::string_view cause) {
  refuse("{} is damaged: {}; restore a copy, or run its job again", file.path().string(), cause);
}

std::vector<Listed> read_listing(const Hdf5File& file) {
  if (!file.has_attribute("/", "checksums")) refuse_damaged(file, "its checksums are missing");
  const std::string text = file.text_attribute("/", "checksums");
  std::vector<Listed> listed;
  for (const std::string_view line : split(text, '\n')) {
    const std::vector<std::string_view> words = split(line, ' ');
    const auto* const type = std::ranges::find(kTypeNames, words.size() == 3 ? words[1] : "");
    if (type == kTypeNames.end()) refuse_damaged(file, "its checksums cannot be read");
    listed.push_back({std::string(words[0]), static_cast<Element>(type - kTypeNames.begin()),
                      std::string(words[2])});
  }
  return listed;
}

Index element_count(const Hdf5File& file, const std::string& array) {
  Index count = 0;
  if (!file.has(array) || file.shape(array).empty() ||
      __builtin_mul_overflow(file.shape(array)[0], file.row_size(array), &count))
    refuse_damaged(file, array + " is missing");
  return count;
}

/// Of this rank's share of the rows.
std::uint64_t share_checksum(const Communicator& comm, const Hdf5File& file, const Listed& array) {
  const Range mine = Partition::even(comm, file.shape(array.name)[0]).mine();
  const Index height = ceil_div(Index{1} << 17, std::max<Index>(file.row_size(array.name), 1));
  std::uint64_t sum = 0;
  for (Index first = mine.begin; first < mine.end; first += height)
    sum += read_checksum(file, array.name, array.type, mine.window(first, height));
  return sum;
}

}  // namespace

std::uint64_t& Checksums::sum_of(const std::string& array, Element type) {
  return sums_.try_emplace(array, Sum{type}).first->second.value;
}

void Checksums::add(const std::string& array, Index first, const Elements& values) {
  sum_of(array, values.type) += checksum_of(values, first);
}

void Checksums::set_attribute(const std::string& object, const std::string& name,
                              const Elements& value) {
  sum_of(object + "@" + name, value.type) = checksum_of(value, 0);
}

std::string Checksums::listing(const Communicator& comm, const Hdf5File* file) {
  std::string names;
  for (const auto& [name, sum] : sums_) names += name + "\n";
  comm.broadcast(names);
  std::vector<Index> totals;
  for (const std::string_view name : split(names, '\n')) {
    const auto found = sums_.find(std::string(name));
    totals.push_back(found == sums_.end() ? 0 : std::bit_cast<Index>(found->second.value));
  }
  comm.reduce(Reduction::sum, totals);
  std::vector<std::string> lines;
  comm.on_root([&] {
    for (const auto& [name, sum] : sums_) {
      auto total = std::bit_cast<std::uint64_t>(totals[lines.size()]);
      if (name.find('@') == std::string::npos) total += shape_checksum(*file, name);
      lines.push_back(
          fmt::format("{} {} {:016x}", name, kTypeNames[static_cast<int>(sum.type)], total));
    }
  });
  return join(lines, "\n");
}

Index require_intact(const Communicator& comm, const Hdf5File& file, Index most_elements) {
  std::vector<Listed> listed;
  std::vector<Index> sums;
  Index bytes = 0;
  comm.together([&] {
    for (Listed& entry : read_listing(file)) {
      const bool is_attribute = entry.name.find('@') != std::string::npos;
      const Index elements = is_attribute ? 0 : element_count(file, entry.name);
      if (elements > most_elements) continue;
      bytes += elements * element_bytes(entry.type);
      std::uint64_t sum = is_attribute ? 0 : share_checksum(comm, file, entry);
      if (comm.is_root())
        sum += is_attribute ? attribute_checksum(file, entry.name, entry.type)
                            : shape_checksum(file, entry.name);
      sums.push_back(std::bit_cast<Index>(sum));
      listed.push_back(std::move(entry));
    }
  });
  comm.reduce(Reduction::sum, sums);
  for (std::size_t k = 0; k < sums.size(); ++k) {
    if (fmt::format("{:016x}", std::bit_cast<std::uint64_t>(sums[k])) != listed[k].sum)
      refuse_damaged(file, listed[k].name + " does not match its checksum");
  }
  return bytes;
}

}  // namespace gramtile
