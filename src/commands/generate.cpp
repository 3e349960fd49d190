#include "commands/steps/run.hpp"
#include "core/errors.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "data/made_up_molecules.hpp"
#include "data/tu_writer.hpp"

namespace gramtile {
namespace {

void generate_molecules(Run& run, const GenerateOptions& options) {
  constexpr double kBytesForEachMolecule = 3000;  // as a graph and as text
  run.job().require_memory(
      kBytesForEachMolecule * static_cast<double>(options.count) / run.comm().size(),
      "generating " + counted(options.count, "molecule"), "use more nodes, or a smaller --count");
  PendingOutput output(run.comm(), {options.output.path, options.output.force},
                       PendingOutput::Kind::folder);
  const Dataset data = made_up_molecules(run.comm(), options.count, options.seed);
  write_tu(run.comm(), data, output.partial(), output.path().filename());
  output.commit();
  Tally tally;
  tally.add(run.comm(), data);
  run.describe("result", output.path(), tally, {});
}

/// Points in the four quadrants in turn, clear of the axes. The class is 1 where the signs differ.
void generate_xor(Run& run, const GenerateOptions& options) {
  PendingOutput output(run.comm(), run.output(options.output, {}, "xor"));
  run.comm().on_root([&] {
    const File file(output.partial(), File::Mode::write);
    std::string text = "x1,x2,y\n";
    for (Index i = 0; i < options.count; ++i) {
      Random random(options.seed, i);
      const double first = (i % 2 == 0 ? 1 : -1) * (0.1 + 0.9 * random.uniform());
      const double second = (i / 2 % 2 == 0 ? 1 : -1) * (0.1 + 0.9 * random.uniform());
      text += fmt::format("{:.6f},{:.6f},{}\n", first, second, first * second < 0 ? 1 : 0);
      if (text.size() > 1 << 20) file.write(file.size(), std::exchange(text, {}));
    }
    file.write(file.size(), text);
  });
  output.commit();
  run.summary().line(
      "result", fmt::format("{}: {}", output.path().string(), counted(options.count, "sample")));
}

}  // namespace

Summary generate(const Session& session, const GenerateOptions& options) {
  Run run(session, {});
  if (options.kind != "molecules" && options.kind != "xor") {
    refuse("cannot generate {}; the kinds are: molecules, xor", quote(options.kind));
  }
  if (options.count < 1) refuse("--count must be at least 1");
  {
    const auto phase = run.job().phase(Phase::write);
    const auto step = run.job().step("generating");
    (options.kind == "xor" ? generate_xor : generate_molecules)(run, options);
  }
  run.summary().set("n", options.count);
  return run.finish();
}

}  // namespace gramtile
