#include "commands/planning/batch_script.hpp"
#include "commands/planning/forecast.hpp"
#include "commands/planning/trial.hpp"
#include "core/errors.hpp"
#include "core/machine.hpp"
#include "core/text.hpp"
#include "core/threads.hpp"

namespace gramtile {
namespace {

constexpr Index kMostRanks = Index{1} << 20;
constexpr std::array kJobNames{"gram", "fit", "predict", "pca", "cv"};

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

  const Workload work = try_out(run, options);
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
