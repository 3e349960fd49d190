// The groups of flags that several commands take.
#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <utility>
#include <vector>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "gramtile/commands/options.hpp"

namespace gramtile {

/// A flag whose text `take` converts, or refuses.
CLI::Option* add_value(CLI::App& command, const std::string& flag, const std::string& type,
                       const std::string& help,
                       const std::function<void(const std::string&)>& take);

template <class Target>
CLI::Option* add_text(CLI::App& command, const std::string& flag, const std::string& type,
                      Target& target, const std::string& help) {
  return add_value(command, flag, type, help,
                   [&target](const std::string& text) { target = text; });
}

CLI::Option* add_number(CLI::App& command, const std::string& flag, std::optional<double>& target,
                        const std::string& help);
CLI::Option* add_numbers(CLI::App& command, const std::string& flag, std::vector<double>& target,
                         const std::string& help);
/// What is no size becomes 0, for the command to refuse.
CLI::Option* add_size(CLI::App& command, const std::string& flag, std::optional<Index>& target,
                      const std::string& help);

/// CLI11 would read `010` as octal, and wrap a negative number around.
template <class Target>
CLI::Option* add_integer(CLI::App& command, const std::string& flag, Target& target,
                         const std::string& help) {
  return add_value(command, flag, "N", help, [&target, flag](const std::string& text) {
    const std::optional<Index> value = parse_integer(text);
    if (!value || *value < 0)
      refuse("{} takes a whole number that is not negative, not {}", flag, quote(text));
    target = *value;
  });
}

template <class Value>
CLI::Option* add_choice(CLI::App& command, const std::string& flag, Value& target,
                        const std::string& help,
                        std::vector<std::pair<std::string, Value>> choices) {
  std::vector<std::string> names;
  names.reserve(choices.size());
  for (const auto& choice : choices) names.push_back(choice.first);
  return add_value(command, flag, join(names, "|"), help,
                   [&target, flag, names, choices = std::move(choices)](const std::string& text) {
                     const auto found = std::ranges::find(names, text);
                     if (found == names.end())
                       refuse("{} takes {}, not {}", flag, join(names, " or "), quote(text));
                     target = choices[found - names.begin()].second;
                   });
}

CLI::Option* add_names(CLI::App& command, const std::string& flag, std::vector<std::string>& target,
                       const std::string& help);

void add_output_flags(CLI::App& command, OutputOptions& options, const std::string& help);
void add_iteration_flags(CLI::App& command, std::optional<double>& tolerance,
                         std::optional<Index>& max_iterations);
/// All but the regulariser.
void add_learner_flags(CLI::App& command, LearnerOptions& options);

/// The flags that choose samples and targets.
void add_selection_flags(CLI::App& command, DataOptions& options);
/// Those, and DATA.
void add_data_flags(CLI::App& command, DataOptions& options);
/// The flags that a model fixes, and that `predict` therefore lacks.
void add_reader_flags(CLI::App& command, DataOptions& options);

void add_resource_flags(CLI::App& command, RunOptions& options);
/// Those, the grid and the checkpoints.
void add_run_flags(CLI::App& command, RunOptions& options);

}  // namespace gramtile
