#include <gtest/gtest.h>

#include "gramtile/parallel/session.hpp"
#include "support/ranks.hpp"

int main(int argc, char** argv) {
  const gramtile::Session session;
  testing::InitGoogleTest(&argc, argv);
  const bool failed = RUN_ALL_TESTS() != 0;
  return gramtile::world().any(failed) ? 1 : 0;
}

#ifdef GRAMTILE_SANITIZE
// Open MPI unloads its components before the leak check, which could then not tell whose a leak is.
extern "C" int dlclose(void* /*module*/) noexcept { return 0; }
#endif
