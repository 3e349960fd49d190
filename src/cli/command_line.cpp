#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>

#include "cli/flags.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "gramtile/core/version.hpp"

namespace gramtile {
namespace {

/// The arguments as a shell would need them.
std::string shell_line(std::span<const char* const> arguments) {
  std::vector<std::string> words;
  for (const std::string_view argument : arguments) {
    const bool plain = !argument.empty() && std::ranges::all_of(argument, [](unsigned char c) {
      return std::isalnum(c) != 0 ||
             std::string_view("-_./=,:+").find(static_cast<char>(c)) != std::string_view::npos;
    });
    std::string word;
    for (const char c : argument) word += c == '\'' ? "'\\''" : std::string(1, c);
    words.push_back(plain ? word : "'" + word + "'");
  }
  return join(words, " ");
}

class Parser {
 public:
  explicit Parser(std::span<const char* const> arguments) : arguments_(arguments) {
    app_.set_version_flag("--version", "gramtile " + std::string(version()));
    app_.require_subcommand(0, 1);
    app_.footer(
        "Start it alone, or under mpirun or srun with any number of ranks.\n"
        "`gramtile COMMAND --help` lists a command's options.");
    add_gram();
    add_fit();
    add_predict();
    add_pca();
    add_features();
    add_convert();
    add_generate();
    add_info();
    add_command("kernels", "List the kernels, with their parameters and defaults", "")
        .callback([this] { invocation_.run = [](const Session&) { return kernels(); }; });
  }

  Invocation parse() {
    require_known_command();
    try {
      app_.parse(narrow<int>(arguments_.size()), arguments_.data());
    } catch (const CLI::CallForHelp&) {
      return {.text = app_.help()};
    } catch (const CLI::CallForVersion& asked) {
      return {.text = std::string(asked.what()) + "\n"};
    } catch (const CLI::ParseError& error) {
      const std::vector<CLI::App*> chosen = app_.get_subcommands();
      refuse("{}; see `gramtile {}--help`", error.what(),
             chosen.empty() ? "" : chosen[0]->get_name() + " ");
    }
    if (!invocation_.run) refuse("there is no command; give one of: {}", join(names_));
    return invocation_;
  }

 private:
  void require_known_command() const {
    if (arguments_.size() < 2 || arguments_[1][0] == '-') return;
    if (std::ranges::find(names_, arguments_[1]) != names_.end()) return;
    refuse("there is no command {}; the nearest is '{}', and `gramtile --help` lists them all",
           quote(arguments_[1]), nearest_name(arguments_[1], names_));
  }

  CLI::App& add_command(const std::string& name, const std::string& purpose,
                        const std::string& example) {
    names_.push_back(name);
    CLI::App& command = *app_.add_subcommand(name, purpose);
    command.footer(fmt::format("Example:\n  gramtile {} {}", name, example));
    command.add_flag("--json", invocation_.json, "Print the summary as one JSON object");
    command.add_flag("--quiet", invocation_.quiet,
                     "Print no progress, and no summary but --json's");
    return command;
  }

  /// Options that live as long as the invocation, which runs `function` on them if `command` is
  /// chosen.
  template <class Options>
  Options& bind(CLI::App& command, Summary (*function)(const Session&, const Options&)) {
    const auto options = std::make_shared<Options>();
    command.callback([this, options, function] {
      invocation_.run = [options, function](const Session& session) {
        return function(session, *options);
      };
    });
    if constexpr (requires { options->output; }) options->output.command = shell_line(arguments_);
    return *options;
  }

  void add_gram() {
    CLI::App& command = add_command("gram", "Write the Gram matrix", "NCI1 -k 'wl(h=5)' -o K.h5");
    GramOptions& options = bind(command, gram);
    add_output_flags(command, options.output, "The HDF5 file to write");
    add_kernel_flag(command, options.kernel);
    command.add_option("--against", options.against, "Take the columns from this data set")
        ->type_name("DATA2");
    command.add_flag("--distance", options.distance, "Write distances in feature space instead");
    add_choice<Precision>(command, "--dtype", options.dtype, "How to store the values",
                          {{"float64", Precision::float64}, {"float32", Precision::float32}});
    add_data_flags(command, options.data);
    add_reader_flags(command, options.data);
    add_run_flags(command, options.run);
  }

  void add_fit() {
    CLI::App& command =
        add_command("fit", "Train a model",
                    "train.csv --target logS -k 'tanimoto(wl_oa(h=2))' --alpha 0.1 -o model.h5");
    FitOptions& options = bind(command, fit);
    add_output_flags(command, options.output, "The HDF5 file to write");
    add_kernel_flag(command, options.kernel);
    add_learner_flags(command, options.learner);
    add_data_flags(command, options.data);
    add_reader_flags(command, options.data);
    add_run_flags(command, options.run);
  }

  void add_predict() {
    CLI::App& command = add_command("predict", "Apply the result of fit or pca to new samples",
                                    "model.h5 library.csv -o predictions.csv");
    PredictOptions& options = bind(command, predict);
    command.add_option("MODEL", options.model, "The result of fit or pca")
        ->required()
        ->type_name("");
    add_output_flags(command, options.output,
                     "The file to write: CSV if it ends in .csv, else HDF5");
    add_names(command, "--keep-columns", options.keep_columns, "Copy these columns of DATA");
    add_data_flags(command, options.data);
    add_run_flags(command, options.run);
  }

  void add_pca() {
    CLI::App& command =
        add_command("pca", "Find kernel principal components", "NCI1 --components 10 -o pca.h5");
    PcaOptions& options = bind(command, pca);
    add_output_flags(command, options.output, "The HDF5 file to write");
    add_kernel_flag(command, options.kernel);
    add_component_flags(command, options.components);
    add_data_flags(command, options.data);
    add_reader_flags(command, options.data);
    add_run_flags(command, options.run);
  }

  void add_features() {
    CLI::App& command =
        add_command("features", "Write the sparse feature matrix of a counting kernel",
                    "NCI1 -k 'wl(h=3)' -o X.h5");
    FeaturesOptions& options = bind(command, features);
    add_output_flags(command, options.output, "The HDF5 file to write");
    add_kernel_flag(command, options.kernel);
    command
        .add_option("--against", options.against,
                    "Use the features of this data set as the columns")
        ->type_name("DATA2");
    add_data_flags(command, options.data);
    add_reader_flags(command, options.data);
    add_resource_flags(command, options.run);
  }

  void add_convert() {
    CLI::App& command =
        add_command("convert", "Store any input as an HDF5 data set or a TUDataset folder",
                    "train.csv --target logS -o train.h5");
    ConvertOptions& options = bind(command, convert);
    add_output_flags(command, options.output, "An HDF5 file if it ends in .h5, else a folder");
    add_data_flags(command, options.data);
    add_reader_flags(command, options.data);
    add_resource_flags(command, options.run);
  }

  void add_generate() {
    CLI::App& command =
        add_command("generate", "Write made-up data", "molecules --count 500 -o train");
    GenerateOptions& options = bind(command, generate);
    command.add_option("KIND", options.kind, "molecules: a TUDataset folder")
        ->required()
        ->type_name("");
    add_output_flags(command, options.output, "The folder to write");
    add_integer(command, "--count", options.count, "How many samples (1000)");
    add_integer(command, "--seed", options.seed, "Another seed gives other samples (0)");
  }

  void add_info() {
    CLI::App& command = add_command("info", "Say what a data set or a result holds", "NCI1");
    InfoOptions& options = bind(command, info);
    command.add_flag("--duplicates", options.duplicates,
                     "Group the graphs that colour refinement cannot tell apart");
    add_data_flags(command, options.data);
    add_reader_flags(command, options.data);
    add_resource_flags(command, options.run);
  }

  std::span<const char* const> arguments_;
  CLI::App app_{"Exact kernel methods on graphs, across MPI ranks.", "gramtile"};
  std::vector<std::string> names_;
  Invocation invocation_;
};

}  // namespace

Invocation parse_command_line(std::span<const char* const> arguments) {
  return Parser(arguments).parse();
}

}  // namespace gramtile
