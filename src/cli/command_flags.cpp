#include "cli/command_flags.hpp"

#include "cli/flags.hpp"

namespace gramtile {
namespace {

constexpr const char* kHdf5Output = "The HDF5 file to write";
constexpr const char* kEitherOutput = "The file to write: CSV if it ends in .csv, else HDF5";

template <class Options>
void add_training_flags(CLI::App& command, Options& options) {
  add_output_flags(command, options.output, kHdf5Output);
  add_text(command, "-k,--kernel", "EXPR", options.kernel, "The kernel; see `gramtile kernels`");
  add_data_flags(command, options.data);
  add_reader_flags(command, options.data);
}

void add_fold_flags(CLI::App& command, ValidationOptions& options) {
  for (CLI::Option* option : {
           add_value(command, "--folds", "N|loo", "How many, or one for each sample (10)",
                     [&options](const std::string& text) {
                       options.leave_one_out = text == "loo";
                       options.folds = parse_integer(text);
                       if (!options.leave_one_out && !options.folds)
                         refuse("--folds takes a whole number or loo, not {}", quote(text));
                     }),
           add_text(command, "--fold-column", "NAME", options.fold_column,
                    "Take each sample's fold from this column"),
           add_text(command, "--fold-file", "FILE", options.fold_file,
                    "Or from a file with a whole number on each line"),
           add_integer(command, "--repeats", options.repeats, "Draw the folds so many times (1)"),
           add_integer(command, "--nested", options.nested,
                       "Choose by so many inner folds, for an honest estimate"),
           add_value(command, "--test", "DATA2|FRACTION",
                     "Score the chosen model on these samples, or on a share set aside",
                     [&options](const std::string& text) {
                       options.test_fraction = parse_number(text);
                       if (!options.test_fraction) options.test_data = text;
                     }),
           add_text(command, "--split", "COLUMN|DIR", options.split,
                    "Use this train, valid and test split"),
           add_text(command, "--group-by", "scaffold|COLUMN", options.group_by,
                    "Keep each group on one side of every split"),
           add_text(command, "--metric", "NAME", options.metric,
                    "Choose by rmse, mae, r2, accuracy, balanced_accuracy, roc_auc or "
                    "average_precision"),
       }) {
    option->group("Splits");
  }
}

}  // namespace

void add_flags(CLI::App& command, GramOptions& options) {
  add_training_flags(command, options);
  add_text(command, "--against", "DATA2", options.against, "Take the columns from this data set");
  command.add_flag("--distance", options.distance, "Write distances in feature space instead");
  add_choice<Precision>(command, "--dtype", options.dtype, "How to store the values",
                        {{"float64", Precision::float64}, {"float32", Precision::float32}});
  add_run_flags(command, options.run);
}

void add_flags(CLI::App& command, FitOptions& options) {
  add_training_flags(command, options);
  add_learner_flags(command, options.learner);
  add_number(command, "--alpha", options.learner.alpha, "The strength of the ridge (1)");
  add_number(command, "--C", options.learner.cost,
             "The weight of the loss, for svm and logistic (1)");
  add_number(command, "--lambda", options.learner.lambda,
             "Instead of those: the weight of the penalty against the mean loss");
  add_run_flags(command, options.run);
}

void add_flags(CLI::App& command, CvOptions& options) {
  add_training_flags(command, options);
  add_learner_flags(command, options.learner);
  add_numbers(command, "--alpha", options.validation.alphas,
              "The strengths of the ridge to try (0.001 to 100, by tens)");
  add_numbers(command, "--C", options.validation.costs,
              "For svm and logistic (0.001 to 1000, by tens)");
  add_numbers(command, "--lambda", options.validation.lambdas, "Instead of those");
  add_fold_flags(command, options.validation);
  add_run_flags(command, options.run);
}

void add_flags(CLI::App& command, PredictOptions& options) {
  add_text(command, "MODEL", "", options.model, "The result of fit, cv or pca")->required();
  add_output_flags(command, options.output, kEitherOutput);
  command.add_flag("--std", options.deviations, "Add each prediction's standard deviation (ridge)");
  add_integer(command, "--neighbours", options.neighbours, "Add the N nearest training samples");
  command.add_flag("--explain", options.explain, "Add each vertex's share of each output");
  add_integer(command, "--top", options.top, "Keep only the N rows with the highest first output");
  add_integer(command, "--bottom", options.bottom, "Or those with the lowest");
  add_names(command, "--keep-columns", options.keep_columns, "Copy these columns of DATA");
  add_data_flags(command, options.data);
  add_run_flags(command, options.run);
}

void add_flags(CLI::App& command, PcaOptions& options) {
  add_training_flags(command, options);
  ComponentOptions& components = options.components;
  add_value(command, "--components", "N|all", "How many to find (10)",
            [&components](const std::string& text) {
              components.all = text == "all";
              components.count = parse_integer(text);
              if (!components.all && !components.count)
                refuse("--components takes a whole number or all, not {}", quote(text));
            });
  add_text(command, "--solver", "auto|direct|iterative", components.solver, "How to solve");
  add_iteration_flags(command, components.tolerance, components.max_iterations);
  add_run_flags(command, options.run);
}

void add_flags(CLI::App& command, DenoiseOptions& options) {
  add_text(command, "PCA", "", options.pca, "The result of pca")->required();
  add_output_flags(command, options.output, kEitherOutput);
  add_data_flags(command, options.data);
  add_run_flags(command, options.run);
}

void add_flags(CLI::App& command, FeaturesOptions& options) {
  add_training_flags(command, options);
  add_text(command, "--against", "DATA2", options.against,
           "Use the features of this data set as the columns");
  add_resource_flags(command, options.run);
}

void add_flags(CLI::App& command, ConvertOptions& options) {
  add_output_flags(command, options.output, "An HDF5 file if it ends in .h5, else a folder");
  add_data_flags(command, options.data);
  add_reader_flags(command, options.data);
  add_resource_flags(command, options.run);
}

void add_flags(CLI::App& command, GenerateOptions& options) {
  add_text(command, "KIND", "", options.kind, "molecules (a TUDataset folder) or xor (a CSV table)")
      ->required();
  add_output_flags(command, options.output, "The folder or the file to write");
  add_integer(command, "--count", options.count, "How many samples (1000)");
  add_integer(command, "--seed", options.seed, "Another seed gives other samples (0)");
}

void add_flags(CLI::App& command, InfoOptions& options) {
  command.add_flag("--duplicates", options.duplicates,
                   "Group the graphs that colour refinement cannot tell apart");
  add_data_flags(command, options.data);
  add_reader_flags(command, options.data);
  add_resource_flags(command, options.run);
}

void add_flags(CLI::App& command, VerifyOptions& options) {
  add_text(command, "FILE", "", options.path, "An HDF5 result")->required();
  DataOptions& data = options.data.emplace();
  add_text(command, "--data", "DATA", data.path,
           "Compare with the job's data, and compute some entries again");
  add_text(command, "--against", "DATA2", options.against, "And with the data of its columns");
  add_selection_flags(command, data);
  add_reader_flags(command, data);
  add_resource_flags(command, options.run);
}

void add_flags(CLI::App& command, ReportOptions& options) {
  add_text(command, "FILE", "", options.path, "An HDF5 result")->required();
  add_output_flags(command, options.output, "The page to write (FILE, ending in .html)");
  command.get_option("--output")->required(false);
}

void add_flags(CLI::App& command, PlanOptions& options) {
  std::visit([&](auto& job) { add_flags(command, job); }, options.job);
  command.get_option("--output")->required(false);
  for (CLI::Option* option : {
           add_value(command, "--job", "gram|fit|predict|pca|cv",
                     "The command to plan, whose options it takes (gram)",
                     [](const auto& /*seen before*/) {}),
           add_integer(command, "--count", options.count, "Pretend that DATA has N samples"),
           add_integer(command, "--ranks", options.ranks, "The ranks of the job (as here)"),
           add_integer(command, "--ranks-per-node", options.ranks_per_node,
                       "How many share a node (all)"),
           add_size(command, "--memory-per-node", options.memory_per_node, "As 256G (as here)"),
           add_text(command, "--sbatch", "FILE", options.sbatch, "Write a script for SLURM"),
       }) {
    option->group(kPlanGroup);
  }
}

}  // namespace gramtile
