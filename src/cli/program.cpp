#include "gramtile/cli/program.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <new>

#include "cli/command_line.hpp"
#include "cli/terminal.hpp"
#include "core/errors.hpp"
#include "core/machine.hpp"
#include "core/stop.hpp"
#include "store/hdf5_file.hpp"

namespace gramtile {
namespace {

/// Help needs no MPI, which a login node may not even be able to start.
bool print_help(std::span<const char* const> arguments) {
  const bool asked = std::ranges::any_of(
      arguments, [](std::string_view word) { return word == "--help" || word == "--version"; });
  if (!asked || environment("PMIX_RANK") || environment("PMI_RANK")) return false;
  try {
    const std::string text = parse_command_line(arguments).text;
    std::fputs(text.c_str(), stdout);
    return !text.empty();
  } catch (const Error&) {
    return false;
  }
}

void run_command(Session& session, std::span<const char* const> arguments) {
  Invocation invocation;
  communicator_of(session).together([&] { invocation = parse_command_line(arguments); });
  std::string text = invocation.text;
  if (invocation.run) {
    const ProgressStyle style =
        isatty(STDERR_FILENO) != 0 ? ProgressStyle::bar : ProgressStyle::lines;
    session.set_listener(terminal_listener(stderr, invocation.quiet ? ProgressStyle::none : style));
    const Summary summary = invocation.run(session);
    if (!invocation.quiet) text = summary.text();
    if (invocation.json) text = summary.json() + "\n";
  }
  withdraw_stop();
  if (session.rank() == 0) std::fputs(text.c_str(), stdout);
}

void print_error(const char* message, const char* label = "error") {
  std::fprintf(stderr, "%s: %s\n", label, message);
}

}  // namespace

int run_program(int argc, const char* const* argv) {
  const std::span arguments(argv, static_cast<std::size_t>(argc));
  if (print_help(arguments)) return 0;
  // A limit on file sizes should give a write error that we can report, not a core dump.
  std::signal(SIGXFSZ, SIG_IGN);
  Hdf5File::skip_cleanup_at_exit();
  stop_on_signal();
  Session session;
  if (session.rank() == 0) announce_stops();
  try {
    run_command(session, arguments);
    return 0;
  } catch (const Error& error) {
    withdraw_stop();
    if (session.rank() == 0)
      print_error(error.what(), error.kind() == Error::Kind::stopped ? "stopped" : "error");
    return static_cast<int>(error.kind());
  } catch (const std::bad_alloc&) {
    print_error(kOutOfMemory);
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  Session::abort(static_cast<int>(Error::Kind::failure));
}

}  // namespace gramtile
