#include "commands/steps/run.hpp"
#include "report/result_page.hpp"

namespace gramtile {

Summary report(const Session& session, const ReportOptions& options) {
  Run run(session, {});
  std::optional<Hdf5File> file;
  std::string kind;
  run.comm().together([&] { kind = result_kind(open_result(file, options.path)); });
  OutputOptions page = options.output;
  if (page.path.empty()) page.path = Path(options.path).replace_extension(".html");
  PendingOutput output(run.comm(), run.output(page, {options.path}, "report"));
  {
    const auto phase = run.job().phase(Phase::read);
    require_intact(run.comm(), *file);
  }
  run.comm().on_root(
      [&] { File(output.partial(), File::Mode::write).write(0, result_page(*file)); });
  output.commit();
  run.summary().set("kind", kind);
  run.summary().line("result", output.path().string());
  return run.finish();
}

}  // namespace gramtile
