#include "commands/steps/summary_builder.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace gramtile {
namespace {

using Json = nlohmann::ordered_json;

Json::json_pointer pointer_to(const std::string& path) { return Json::json_pointer("/" + path); }

}  // namespace

std::optional<double> Summary::number(const std::string& path) const {
  const Json values = Json::parse(json_);
  if (!values.contains(pointer_to(path))) return std::nullopt;
  const Json& value = values.at(pointer_to(path));
  return value.is_number() ? std::optional(value.get<double>()) : std::nullopt;
}

struct SummaryBuilder::Values {
  Json json = Json::object();
};

SummaryBuilder::SummaryBuilder() : values_(std::make_unique<Values>()) {}

SummaryBuilder::~SummaryBuilder() = default;

void SummaryBuilder::line(std::string_view label, std::string_view text) {
  lines_.emplace_back(label, text);
}

template <class Value>
void SummaryBuilder::set(const std::string& path, const Value& value) {
  values_->json[pointer_to(path)] = value;
}

template void SummaryBuilder::set(const std::string&, const Index&);
template void SummaryBuilder::set(const std::string&, const double&);
template void SummaryBuilder::set(const std::string&, const std::string&);
template void SummaryBuilder::set(const std::string&, const std::vector<Index>&);
template void SummaryBuilder::set(const std::string&, const std::vector<std::string>&);
template void SummaryBuilder::set(const std::string&, const std::vector<double>&);
template void SummaryBuilder::set(const std::string&, const std::vector<std::vector<std::string>>&);

void SummaryBuilder::set_json(const std::string& path, const std::string& json) {
  const Json parsed = Json::parse(json, nullptr, false);
  set(path, parsed.is_discarded() ? Json(json) : parsed);
}

Summary SummaryBuilder::build() const {
  std::size_t width = 0;
  for (const auto& [label, text] : lines_) width = std::max(width, label.size());
  std::string lines;
  for (const auto& [label, text] : lines_) lines += fmt::format("{:{}}  {}\n", label, width, text);
  // A path need not be valid UTF-8, and that is no reason to lose a result.
  return {lines, values_->json.dump(2, ' ', false, Json::error_handler_t::replace)};
}

}  // namespace gramtile
