#include "commands/run.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "data/made_up_molecules.hpp"
#include "data/tu_writer.hpp"

namespace gramtile {

Summary generate(const Session& session, const GenerateOptions& options) {
  Run run(session, {});
  if (options.kind != "molecules") {
    refuse("cannot generate {}; the kinds are: molecules", quote(options.kind));
  }
  if (options.count < 1) refuse("--count must be at least 1");
  constexpr double kBytesForEachMolecule = 3000;  // as a graph and as text
  run.job().require_memory(
      kBytesForEachMolecule * static_cast<double>(options.count) / run.comm().size(),
      "generating " + counted(options.count, "molecule"), "use more nodes, or a smaller --count");

  PendingOutput output(run.comm(), {options.output.path, options.output.force},
                       PendingOutput::Kind::folder);
  {
    const auto phase = run.job().phase(Phase::write);
    const auto step = run.job().step("generating");
    const Dataset data = made_up_molecules(run.comm(), options.count, options.seed);
    write_tu(run.comm(), data, output.partial(), output.path().filename());
    output.commit();
    Tally tally;
    tally.add(run.comm(), data);
    run.describe("result", output.path(), tally, {});
  }
  run.summary().set("n", options.count);
  return run.finish();
}

}  // namespace gramtile
