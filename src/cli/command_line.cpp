#include "cli/command_line.hpp"

#include "cli/command_flags.hpp"
#include "cli/config.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "gramtile/core/version.hpp"

namespace gramtile {
namespace {

std::string shell_line(std::vector<std::string> words) {
  for (std::string& word : words) word = shell_word(word);
  return join(words, " ");
}

class Parser {
 public:
  explicit Parser(std::span<const char* const> arguments)
      : words_(arguments.begin(), arguments.end()) {
    app_.set_version_flag("--version", "gramtile " + std::string(version()));
    app_.require_subcommand(0, 1);
    app_.footer(
        "Start it alone, or under mpirun or srun with any number of ranks.\n"
        "`gramtile COMMAND --help` lists a command's options.");
    add(gram, "gram", "Write the Gram matrix", "NCI1 -k 'wl(h=5)' -o K.h5");
    add(fit, "fit", "Train a model",
        "train.csv --target logS -k 'tanimoto(wl_oa(h=2))' --alpha 0.1 -o model.h5");
    add(cv, "cv", "Cross-validate kernels and regularisers, and refit the best",
        "NCI1 -k 'normalize(wl(h=1..5))' --learner svm --nested 5 -o cv.h5");
    add(predict, "predict", "Apply the result of fit, cv or pca to new samples",
        "model.h5 library.csv --std --top 100 -o best.csv");
    add(pca, "pca", "Find kernel principal components", "NCI1 --components 10 -o pca.h5");
    add(denoise, "denoise", "Clean vectors by projecting them on principal components",
        "pca.h5 noisy.h5:/images -o clean.h5");
    add(features, "features", "Write the sparse feature matrix of a counting kernel",
        "NCI1 -k 'wl(h=3)' -o X.h5");
    add(convert, "convert", "Store any input as an HDF5 data set or a TUDataset folder",
        "train.csv --target logS -o train.h5");
    add(generate, "generate", "Write made-up data", "molecules --count 500 -o train");
    add(info, "info", "Say what a data set or a result holds", "NCI1");
    add(verify, "verify", "Check that a result is complete and undamaged", "K.h5 --data NCI1");
    add(plan, "plan", "Work out a job's memory, disk space and time before it is queued",
        "train.csv --job fit --ranks 128 --ranks-per-node 64 -o model.h5 --sbatch fit.slurm");
    add(report, "report", "Write an HTML page about a result", "cv.h5 -o cv.html");
    add_command("kernels", "List the kernels, with their parameters and defaults", "--json")
        .callback([this] { invocation_.run = [](const Session&) { return kernels(); }; });
  }

  Invocation parse() {
    require_known_command();
    if (const auto path = value_of("--config"); path && words_[1][0] != '-') {
      const std::vector<std::string> more =
          config_arguments(*path, *app_.get_subcommand(words_[1]));
      words_.insert(words_.begin() + 2, more.begin(), more.end());
    }
    try {
      app_.parse(std::vector<std::string>(words_.rbegin(), words_.rend() - 1));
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
    if (words_.size() < 2 || words_[1][0] == '-' || std::ranges::count(names_, words_[1]) > 0)
      return;
    refuse("there is no command {}; the nearest is '{}', and `gramtile --help` lists them all",
           quote(words_[1]), nearest_name(words_[1], names_));
  }

  /// For the flags that decide how the others are read.
  [[nodiscard]] std::optional<std::string> value_of(const std::string& flag) const {
    for (std::size_t k = 2; k < words_.size(); ++k) {
      if (words_[k] == flag && k + 1 < words_.size()) return words_[k + 1];
      if (words_[k].starts_with(flag + "=")) return words_[k].substr(flag.size() + 1);
    }
    return std::nullopt;
  }

  [[nodiscard]] std::string planned_job() const { return value_of("--job").value_or("gram"); }

  void choose_job(PlanOptions& options) const {
    const std::string job = planned_job();
    if (job == "fit") options.job = FitOptions();
    if (job == "predict") options.job = PredictOptions();
    if (job == "pca") options.job = PcaOptions();
    if (job == "cv") options.job = CvOptions();
    if (job != "gram" && options.job.index() == 0)
      refuse("--job takes gram, fit, predict, pca or cv, not {}", quote(job));
  }

  /// The words from `first` on, with a configuration file's in place of its name, and without
  /// those of `plan` itself.
  [[nodiscard]] std::vector<std::string> lasting_words(const CLI::App& command,
                                                       std::size_t first) const {
    std::vector<std::string> kept;
    for (std::size_t k = first; k < words_.size(); ++k) {
      const std::string name = words_[k].substr(0, words_[k].find('='));
      const CLI::Option* const option =
          name.starts_with("--") ? command.get_option_no_throw(name) : nullptr;
      if (option != nullptr && (option->get_group() == kPlanGroup || name == "--config")) {
        k += name == words_[k] ? 1 : 0;
      } else {
        kept.push_back(words_[k]);
      }
    }
    return kept;
  }

  /// What no single flag gives.
  template <class Options>
  void complete(Options& options, const CLI::App& command) const {
    if constexpr (requires { options.output; })
      options.output.command = shell_line(lasting_words(command, 0));
  }
  void complete(PlanOptions& options, const CLI::App& command) const {
    const std::string line = planned_job() + " " + shell_line(lasting_words(command, 2));
    std::visit([&](auto& job) { job.output.command = line; }, options.job);
  }
  static void complete(VerifyOptions& options, const CLI::App& command) {
    if (command.count("--data") == 0) options.data.reset();
  }

  CLI::App& add_command(const std::string& name, const std::string& purpose,
                        const std::string& example) {
    names_.push_back(name);
    CLI::App& command = *app_.add_subcommand(name, purpose);
    command.footer(fmt::format("Example:\n  gramtile {} {}", name, example));
    command.add_flag("--json", invocation_.json, "Print the summary as one JSON object");
    command.add_flag("--quiet", invocation_.quiet,
                     "Print no progress, and no summary but --json's");
    command.add_option("--config", "Take options from this file, a `name = value` on each line")
        ->type_name("FILE");
    return command;
  }

  template <class Options>
  void add(Summary (*function)(const Session&, const Options&), const std::string& name,
           const std::string& purpose, const std::string& example) {
    CLI::App& command = add_command(name, purpose, example);
    if (words_.size() < 2 || words_[1] != name) return;
    const auto options = std::make_shared<Options>();
    if constexpr (std::is_same_v<Options, PlanOptions>) choose_job(*options);
    add_flags(command, *options);
    command.callback([this, &command, options, function] {
      complete(*options, command);
      invocation_.run = [options, function](const Session& session) {
        return function(session, *options);
      };
    });
  }

  std::vector<std::string> words_;
  CLI::App app_{"Exact kernel methods on graphs, across MPI ranks.", "gramtile"};
  std::vector<std::string> names_;
  Invocation invocation_;
};

}  // namespace

Invocation parse_command_line(std::span<const char* const> arguments) {
  return Parser(arguments).parse();
}

}  // namespace gramtile
