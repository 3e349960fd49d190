#include "cli/flags.hpp"

#include <limits>
#include "data/parsing/formats.hpp"
#include "learn/learners.hpp"

namespace gramtile {
namespace {

constexpr const char* kDataGroup = "Data";
constexpr const char* kRunGroup = "Layout";

double number_for(const std::string& flag, std::string_view text) {
  const std::optional<double> number = parse_number(trim(text));
  if (!number) refuse("{} takes a finite number, not {}", flag, quote(text));
  return *number;
}

}  // namespace

CLI::Option* add_number(CLI::App& command, const std::string& flag, std::optional<double>& target,
                        const std::string& help) {
  return add_value(command, flag, "X", help,
                   [&target, flag](const std::string& text) { target = number_for(flag, text); });
}

CLI::Option* add_numbers(CLI::App& command, const std::string& flag, std::vector<double>& target,
                         const std::string& help) {
  return add_value(command, flag, "X,...", help, [&target, flag](const std::string& text) {
    for (const std::string_view item : split(text, ',')) target.push_back(number_for(flag, item));
  });
}

CLI::Option* add_size(CLI::App& command, const std::string& flag, std::optional<Index>& target,
                      const std::string& help) {
  return add_value(command, flag, "SIZE", help,
                   [&target](const std::string& text) { target = parse_size(text).value_or(0); });
}

CLI::Option* add_names(CLI::App& command, const std::string& flag, std::vector<std::string>& target,
                       const std::string& help) {
  return add_value(command, flag, "NAME,...", help, [&target](const std::string& text) {
    target.clear();
    for (const std::string_view name : split(text, ',')) target.emplace_back(trim(name));
  });
}

CLI::Option* add_value(CLI::App& command, const std::string& flag, const std::string& type,
                       const std::string& help,
                       const std::function<void(const std::string&)>& take) {
  return command.add_option_function<std::string>(flag, take, help)->type_name(type);
}

void add_output_flags(CLI::App& command, OutputOptions& options, const std::string& help) {
  add_text(command, "-o,--output", "PATH", options.path, help)->required();
  command.add_flag("--force", options.force, "Replace the output if it exists");
}

void add_iteration_flags(CLI::App& command, std::optional<double>& tolerance,
                         std::optional<Index>& max_iterations) {
  add_number(command, "--tolerance", tolerance, "Where an iterative solver stops");
  add_integer(command, "--max-iterations", max_iterations,
              "The passes over the matrix after which it fails");
}

void add_learner_flags(CLI::App& command, LearnerOptions& options) {
  add_text(command, "--learner", join(learner_names(), "|"), options.name, "What to train (ridge)");
  command.add_flag_callback(
      "--no-intercept", [&options] { options.intercept = false; }, "Fix the intercept at 0");
  add_choice<bool>(command, "--class-weight", options.balance_classes,
                   "Give every class the same total weight", {{"balanced", true}});
  add_text(command, "--positive-class", "NAME", options.positive_class,
           "Which of two classes a positive output stands for (the later)");
  add_text(command, "--solver", "auto|cholesky|mixed|iterative|eigen", options.solver,
           "How to solve ridge");
  add_iteration_flags(command, options.tolerance, options.max_iterations);
}

void add_data_flags(CLI::App& command, DataOptions& options) {
  add_text(command, "DATA", "", options.path, "A file, a folder or an archive of samples")
      ->required();
  add_selection_flags(command, options);
}

void add_selection_flags(CLI::App& command, DataOptions& options) {
  for (CLI::Option* option : {
           add_text(command, "--format", "NAME", options.format, "One of: " + join(format_names())),
           add_names(command, "--target", options.targets,
                     "The values to learn or to compare with"),
           add_text(command, "--id-column", "NAME", options.reader.id_column,
                    "The samples' ids (their positions)"),
           add_text(command, "--smiles-column", "NAME", options.reader.smiles_column,
                    "The molecules"),
           add_text(command, "--string-column", "NAME", options.reader.string_column,
                    "A string for each sample"),
           add_names(command, "--vector-columns", options.reader.vector_columns,
                     "A vector for each sample; a:c is a range"),
           command.add_flag("--skip-invalid", options.skip_invalid,
                            "Go on without invalid samples"),
           add_integer(command, "--head", options.head, "Use only the first N samples"),
           add_integer(command, "--sample", options.sample, "Use only N samples, drawn at random"),
           add_integer(command, "--seed", options.seed, "For random draws (0)"),
       }) {
    option->group(kDataGroup);
  }
}

void add_reader_flags(CLI::App& command, DataOptions& options) {
  for (CLI::Option* option : {
           add_choice<Task>(command, "--task", options.task, "What the targets are",
                            {{"auto", Task::automatic},
                             {"regression", Task::regression},
                             {"classification", Task::classification}}),
           add_text(command, "--vertex-labels", "given|degree|none|KEY",
                    options.reader.vertex_labels, "What labels the vertices"),
           add_names(command, "--atom-labels", options.reader.atom_labels,
                     "Of element, charge, hydrogens, aromatic and ring (element,charge)"),
           add_text(command, "--edge-labels", "given|none|KEY", options.reader.edge_labels,
                    "What labels the edges"),
       }) {
    option->group(kDataGroup);
  }
}

void add_resource_flags(CLI::App& command, RunOptions& options) {
  add_value(command, "--threads", "N", "For each rank (its share of the cores)",
            [&options](const std::string& text) {
              const Index threads = parse_integer(text).value_or(0);
              options.threads =
                  static_cast<int>(std::clamp<Index>(threads, 0, std::numeric_limits<int>::max()));
            })
      ->group(kRunGroup);
  add_size(command, "--memory", options.memory_bytes,
           "For each rank, as 900M or 8G (its share of the node's)")
      ->group(kRunGroup);
}

void add_run_flags(CLI::App& command, RunOptions& options) {
  add_text(command, "--grid", "PxQ", options.grid, "How the ranks are arranged")->group(kRunGroup);
  add_integer(command, "--block-size", options.block_size,
              "The side of the blocks that are dealt to them")
      ->group(kRunGroup);
  add_value(command, "--checkpoint-seconds", "S", "The most work that a kill may lose (300)",
            [&options](const std::string& text) {
              options.checkpoint_seconds = number_for("--checkpoint-seconds", text);
            })
      ->group(kRunGroup);
  add_resource_flags(command, options);
}

}  // namespace gramtile
