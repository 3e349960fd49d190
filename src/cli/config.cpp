#include "cli/config.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/input/line_reader.hpp"

namespace gramtile {
namespace {

/// Without quotes, brackets or a comment. The items of a list are left with commas between them.
std::optional<std::string> plain_value(std::string_view text) {
  const bool is_list = text.starts_with('[');
  std::string value;
  char open_quote = 0;
  for (std::size_t k = 0; k < text.size(); ++k) {
    const char c = text[k];
    if (open_quote != 0) {
      if (c != open_quote) value += c;
      open_quote = c == open_quote ? '\0' : open_quote;
    } else if ((c == '"' || c == '\'') && (k == 0 || is_list)) {
      open_quote = c;
    } else if (c == '#' && (k == 0 || is_blank(text[k - 1]))) {
      break;
    } else if (!is_list || (c != '[' && c != ']' && !is_blank(c))) {
      value += c;
    }
  }
  return open_quote == 0 ? std::optional(std::string(trim(value))) : std::nullopt;
}

std::string nearest_option(const std::string& name, CLI::App& command) {
  std::vector<std::string> names;
  for (const CLI::Option* option : command.get_options())
    std::ranges::copy(option->get_lnames(), std::back_inserter(names));
  return nearest_name(name, names);
}

}  // namespace

std::vector<std::string> config_arguments(const std::string& path, CLI::App& command) {
  std::vector<std::string> arguments;
  LineReader lines({path});
  bool applies = true;
  for (std::string whole; lines.next(whole);) {
    const std::string_view line = trim(whole);
    if (line.empty() || line[0] == '#' || line[0] == ';') continue;
    const std::string place = fmt::format("{}, line {}", path, lines.number());
    if (line[0] == '[') {
      const std::string heading(trim(line.substr(1, line.find(']') - 1)));
      const auto named = [&](const CLI::App* other) { return other->get_name() == heading; };
      if (command.get_parent()->get_subcommands(named).empty())
        refuse("{}: there is no command {}", place, quote(heading));
      applies = named(&command);
      continue;
    }
    const std::size_t equals = line.find('=');
    const std::optional<std::string> value = plain_value(trim(line.substr(equals + 1)));
    if (equals == std::string_view::npos || !value)
      refuse("{}: expected name = value, not {}", place, quote(line));
    if (!applies) continue;

    std::string name(trim(line.substr(0, equals)));
    std::ranges::replace(name, '_', '-');
    CLI::Option* const option = command.get_option_no_throw("--" + name);
    if (option == nullptr || name == "config") {
      refuse(
          "{}: {} has no option {}; the nearest is '{}', and one for another command goes under "
          "its [heading]",
          place, command.get_name(), quote(name), nearest_option(name, command));
    }
    option->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    const bool is_switch = option->get_expected_min() == 0;
    if (is_switch && value != "true" && value != "false")
      refuse("{}: {} takes true or false", place, name);
    if (!is_switch || value == "true") arguments.push_back("--" + name);
    if (!is_switch) arguments.push_back(*value);
  }
  return arguments;
}

}  // namespace gramtile
