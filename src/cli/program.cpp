#include "gramtile/cli/program.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <new>

#include "cli/command_line.hpp"
#include "cli/terminal.hpp"
#include "store/hdf5_file.hpp"

namespace gramtile {
namespace {

void run_command(Session& session, std::span<const char* const> arguments) {
  const Invocation invocation = parse_command_line(arguments);
  std::string text = invocation.text;
  if (invocation.run) {
    const ProgressStyle style =
        isatty(STDERR_FILENO) != 0 ? ProgressStyle::bar : ProgressStyle::lines;
    session.set_listener(terminal_listener(stderr, invocation.quiet ? ProgressStyle::none : style));
    const Summary summary = invocation.run(session);
    if (!invocation.quiet) text = summary.text();
    if (invocation.json) text = summary.json() + "\n";
  }
  if (session.rank() == 0) std::fputs(text.c_str(), stdout);
}

void print_error(const char* message) { std::fprintf(stderr, "error: %s\n", message); }

}  // namespace

int run_program(int argc, const char* const* argv) {
  // A limit on file sizes should give a write error that we can report, not a core dump.
  std::signal(SIGXFSZ, SIG_IGN);
  Hdf5File::skip_cleanup_at_exit();
  Session session;
  try {
    run_command(session, {argv, static_cast<std::size_t>(argc)});
    return 0;
  } catch (const Error& error) {
    if (session.rank() == 0) print_error(error.what());
    return static_cast<int>(error.kind());
  } catch (const std::bad_alloc&) {
    print_error("out of memory; use more nodes, or fewer samples");
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  Session::abort(static_cast<int>(Error::Kind::failure));
}

}  // namespace gramtile
