#pragma once

namespace gramtile {

/// The whole `gramtile` program, for a `main` that has added kernels of its own. Returns the exit
/// status. Link `gramtile::program`.
int run_program(int argc, const char* const* argv);

}  // namespace gramtile
