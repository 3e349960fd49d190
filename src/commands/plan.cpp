#include "commands/batch_script.hpp"
#include "commands/forecast.hpp"
#include "commands/setup.hpp"
#include "commands/splitting.hpp"
#include "commands/training.hpp"
#include "core/errors.hpp"
#include "core/machine.hpp"
#include "core/text.hpp"
#include "core/threads.hpp"
#include "kernels/candidates.hpp"
#include "learn/learners.hpp"
#include "learn/pca.hpp"

namespace gramtile {
namespace {

constexpr Index kMostRanks = Index{1} << 20;
constexpr std::array kJobNames{"gram", "fit", "predict", "pca", "cv"};

/// Makes the trial for each kind of job. Collective.
class Trial {
 public:
  Trial(Run& run, std::optional<Index> count) : run_(run), count_(count) {}

  Workload operator()(const GramOptions& options) {
    if (!options.against) return on_samples(options.data, options.kernel, nullptr);
    DataSource columns(run_.job(), columns_request(options.data, *options.against, options.kernel));
    const Kernel kernel = chosen_kernel(run_.job(), options.kernel, columns.schema());
    DataSource rows(run_.job(), comparable_request(options.data, kernel, columns.schema().contents,
                                                   columns.schema().settings));
    const Dataset left = run_.read(rows);
    const Dataset right = run_.read(columns, "against");
    return {calibrate(run_, run_.feature_space(kernel, right), right, idle_),
            count_.value_or(left.size())};
  }
  Workload operator()(const FitOptions& options) {
    check_learner_options(options.learner);
    return on_samples(options.data, options.kernel, &options.learner);
  }
  Workload operator()(const PcaOptions& options) {
    check_component_options(options.components);
    return on_samples(options.data, options.kernel, nullptr);
  }
  /// The last kernel of a list is usually the dearest.
  Workload operator()(const CvOptions& options) {
    check_validation_options(options.validation);
    const std::vector<KernelCandidate> listed = kernel_candidates(options.kernel.value_or(""));
    Workload work = on_samples(
        options.data, options.kernel ? std::optional(listed.back().expression) : std::nullopt,
        &options.learner);
    work.kernels = std::ssize(listed);
    return work;
  }
  Workload operator()(const PredictOptions& options) {
    Job& job = run_.job();
    StoredModel stored = run_.read_model(options.model);
    DataSource source(job, prediction_request(stored, options));
    const Dataset training{std::move(stored.training)};
    const FeatureSpace space(job, stored.kernel, training.samples, nullptr, stored.fitted);
    Workload work{calibrate(run_, space, training, idle_)};
    work.training.outputs = std::ssize(stored.model.outputs);
    const Stopwatch watch;
    while (const std::optional<Dataset> batch = source.next(job)) {
      work.rows += space.map(job, batch->samples).size();
      if (count_) break;
    }
    work.row_seconds =
        job.comm().max(watch.seconds()) * job.comm().size() / static_cast<double>(work.rows);
    work.rows = count_.value_or(work.rows);
    return work;
  }

 private:
  Workload on_samples(const DataOptions& options, const std::optional<std::string>& expression,
                      const LearnerOptions* learner) {
    DataSource source(run_.job(), training_request(options, expression));
    const Kernel kernel = chosen_kernel(run_.job(), expression, source.schema());
    const auto [data, targets] =
        learner != nullptr ? read_labelled(run_, source) : std::pair(run_.read(source), Targets());
    const Index outputs =
        learner != nullptr ? describe_problem(run_, targets, *learner).wanted.columns() : 1;
    Calibration found = calibrate(run_, run_.feature_space(kernel, data), data, idle_);
    found.outputs = outputs;
    const Index n = count_.value_or(data.size());
    return {found.scaled_to(n), n};
  }

  Run& run_;
  std::optional<Index> count_;
  double idle_ = static_cast<double>(resident_bytes());
};

/// The nodes that the job is planned for. What the user does not say is as it is here.
struct Cluster {
  Cluster(Run& run, const PlanOptions& options, const RunOptions& job) : memory(job.memory_bytes) {
    for (const auto& [value, flag] : {std::pair{options.ranks, "--ranks"},
                                      std::pair{options.ranks_per_node, "--ranks-per-node"}}) {
      if (!Range{1, kMostRanks + 1}.contains(value.value_or(1)))
        refuse("{} must be from 1 to {}", flag, with_commas(kMostRanks));
    }
    if (!Range{1, Index{1} << 31}.contains(options.count.value_or(1)))
      refuse("--count must be at least 1, and below 2^31");
    if (options.memory_per_node.value_or(1) < 1)
      refuse("--memory-per-node must be a size such as 256G");
    const Communicator& comm = run.comm();
    ranks = options.ranks.value_or(options.ranks_per_node.value_or(comm.size()));
    const bool as_here = !options.ranks && !options.ranks_per_node;
    ranks_per_node =
        options.ranks_per_node.value_or(as_here ? comm.max<Index>(comm.same_node().size()) : ranks);
    threads = job.threads.value_or(as_here ? static_cast<int>(comm.min<Index>(thread_count())) : 1);
    node_bytes =
        static_cast<double>(options.memory_per_node.value_or(comm.min(node_memory_bytes())));
  }

  [[nodiscard]] Resources resources(Index count) const {
    const double share = node_bytes / static_cast<double>(std::min(ranks_per_node, count));
    return {static_cast<int>(count), threads,
            memory ? std::min(static_cast<double>(*memory), share) : share};
  }

  std::optional<Index> memory;
  Index ranks;
  Index ranks_per_node;
  int threads;
  double node_bytes;
};

bool fits(const Forecast& found, const Resources& resources) {
  return found.indexable && found.bytes_per_rank <= resources.budget;
}

/// On any grid, since the user's fits only one count. 0 if no number of nodes is enough.
template <class Options>
Index fewest_nodes(Options options, const Workload& work, const Cluster& cluster,
                   const std::string& solver = {}) {
  options.run.grid.reset();
  for (Index nodes = 1; nodes * cluster.ranks_per_node <= kMostRanks; nodes += 1 + nodes / 1024) {
    const Resources resources = cluster.resources(nodes * cluster.ranks_per_node);
    const Forecast found = forecast(options, work, resources);
    if (fits(found, resources) && (solver.empty() || found.solver == solver)) return nodes;
  }
  return 0;
}

void describe_layout(SummaryBuilder& summary, const Cluster& cluster, const Forecast& found) {
  const Index nodes = ceil_div(cluster.ranks, cluster.ranks_per_node);
  summary.line("layout", fmt::format("{} of {} on {}, {}x{} grid, blocks of {}",
                                     counted(cluster.ranks, "rank"),
                                     counted(cluster.threads, "thread"), counted(nodes, "node"),
                                     found.shape.rows, found.shape.columns, found.block));
  summary.set("nodes", nodes);
  summary.set<Index>("threads", cluster.threads);
  summary.set("grid", std::vector<Index>{found.shape.rows, found.shape.columns});
  summary.set("block_size", found.block);
  if (found.solver.empty()) return;
  summary.line("solver", found.solver);
  summary.set("solver", found.solver);
}

template <class Options>
void describe_memory(SummaryBuilder& summary, const Options& job, const Workload& work,
                     const Cluster& cluster, const Forecast& found) {
  const Resources resources = cluster.resources(cluster.ranks);
  const bool enough = fits(found, resources);
  summary.line("memory",
               fmt::format("{} for each rank, of {}: it {}{}", format_bytes(found.bytes_per_rank),
                           format_bytes(resources.budget), enough ? "fits" : "does not fit",
                           found.indexable ? "" : " ScaLAPACK's 32-bit indices"));
  summary.set("memory_bytes_per_rank", static_cast<Index>(found.bytes_per_rank));
  summary.set_json("fits", enough ? "true" : "false");
  const Index fewest = fewest_nodes(job, work, cluster);
  std::string text = fewest > 0 ? "it fits on " + counted(fewest, "such node")
                                : "no number of such nodes is enough; use fewer ranks on each";
  if (fewest > 0) summary.set("fewest_nodes", fewest);
  if (const Index direct = fewest_nodes(job, work, cluster, "cholesky"); direct > fewest) {
    text += fmt::format(", and with cholesky on {}", direct);
    summary.set("fewest_nodes_for_cholesky", direct);
  }
  summary.line("nodes", text);
}

template <class Options>
Summary plan_job(const Session& session, const PlanOptions& options, const Options& job) {
  Run run(session, {.threads = options.ranks ? std::nullopt : job.run.threads});
  const Cluster cluster(run, options, job.run);
  if (job.run.block_size.value_or(1) < 1 || cluster.threads < 1)
    refuse("--block-size and --threads must be at least 1");
  if (options.sbatch && job.output.path.empty())
    refuse("--sbatch needs the job's output; name it with -o");
  std::optional<PendingOutput> script;
  if (options.sbatch)
    script.emplace(run.comm(), OutputRequest{*options.sbatch, job.output.force, {job.data.path}});

  const Workload work = Trial(run, options.count)(job);
  const Resources resources = cluster.resources(cluster.ranks);
  const Forecast found = forecast(job, work, resources);
  const double seconds =
      found.seconds + found.output_bytes / disk_rate(run, job.output.path, found.output_bytes);
  SummaryBuilder& summary = run.summary();
  const std::string name = kJobNames[options.job.index()];
  summary.set("job", name);
  summary.set("n", work.rows);
  summary.line("job", fmt::format("{} of {}", name, counted(work.rows, "sample")));
  describe_layout(summary, cluster, found);
  describe_memory(summary, job, work, cluster, found);
  summary.line("disk", format_bytes(found.output_bytes));
  summary.set("output_bytes", static_cast<Index>(std::min(found.output_bytes, 9e18)));
  summary.line("estimate",
               format_duration(seconds) + " on cores like these" +
                   (found.is_rough ? ", if the solver takes a usual number of passes" : ""));
  summary.set("estimated_seconds", seconds);
  if (script) {
    if (!fits(found, resources))
      refuse("the job does not fit, so there is no script; leave out --sbatch to see what would");
    const Index per_node = std::min(cluster.ranks_per_node, cluster.ranks);
    // The solver is chosen again from what the job is given, so that leaves some room.
    const double for_rank = std::min(resources.budget, 1.25 * found.bytes_per_rank + (256 << 20));
    const BatchJob batch{name,
                         job.output.command,
                         job.output.path,
                         cluster.ranks,
                         per_node,
                         cluster.threads,
                         for_rank * static_cast<double>(per_node),
                         seconds};
    run.comm().on_root(
        [&] { File(script->partial(), File::Mode::write).write(0, batch_script(batch)); });
    script->commit();
    summary.line("script", "sbatch " + script->path().string());
  }
  summary.set("ranks", cluster.ranks);
  return summary.build();
}

}  // namespace

Summary plan(const Session& session, const PlanOptions& options) {
  return std::visit([&](const auto& job) { return plan_job(session, options, job); }, options.job);
}

}  // namespace gramtile
