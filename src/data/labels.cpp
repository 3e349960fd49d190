#include "data/labels.hpp"

#include <fmt/format.h>

#include "core/hash.hpp"
#include "core/text.hpp"

namespace gramtile {
namespace {

/// Hashes lie from here up, and numbers that stand for themselves below.
constexpr Label kFirstHash = Label{1} << 62;

bool value_less(std::string_view a, std::string_view b) {
  const std::optional<double> x = parse_number(trim(a));
  const std::optional<double> y = parse_number(trim(b));
  if (x && y) return *x < *y;
  return x || y ? x.has_value() : a < b;
}

}  // namespace

std::string canonical_value(std::string_view text) {
  text = trim(text);
  if (const std::optional<Index> whole = parse_integer(text)) return std::to_string(*whole);
  // Whole numbers past 64 bits, such as hashes, would be merged by rounding to a double.
  if (!text.empty() && std::ranges::all_of(text.substr(text[0] == '-' ? 1 : 0), is_digit)) {
    return std::string(text.substr(text.find_first_not_of('0')));
  }
  if (const std::optional<double> real = parse_number(text)) return fmt::format("{}", *real);
  return std::string(text);
}

Label LabelTable::intern(std::string_view text) {
  if (const auto whole = parse_integer(trim(text)); whole && *whole < kFirstHash) return *whole;
  std::string canonical = canonical_value(text);
  if (canonical.empty()) return kNoLabel;
  const Label label = kFirstHash + static_cast<Label>(hash_text(canonical).low >> 2);
  texts_.try_emplace(label, std::move(canonical));
  return label;
}

std::string LabelTable::text(Label label) const {
  if (label == kNoLabel) return "";
  const auto known = texts_.find(label);
  return known == texts_.end() ? std::to_string(label) : known->second;
}

bool LabelTable::less(Label a, Label b) const {
  if (a == kNoLabel || b == kNoLabel) return a != kNoLabel;  // any label is better than none
  if (a < kFirstHash && b < kFirstHash) return a < b;
  const std::string first = text(a);
  const std::string second = text(b);
  return std::ranges::lexicographical_compare(split(first, ','), split(second, ','), value_less);
}

std::vector<std::string> LabelTable::texts() const {
  std::vector<std::string> all;
  all.reserve(texts_.size());
  for (const auto& [label, text] : texts_) all.push_back(text);
  return all;
}

void LabelTable::merge(const Communicator& comm) {
  const Texts all = comm.concatenate(to_texts(texts()));
  for (Index i = 0; i < all.size(); ++i) intern(text_at(all, i));
}

}  // namespace gramtile
