#include "kernels/registry.hpp"

namespace gramtile {

KernelEntry precomputed_entry() {
  return {.name = "precomputed",
          .description = "DATA is the matrix itself: a gram result, or FILE.h5:/path",
          .make = [](Arguments&) { return Kernel::Precomputed{}; }};
}

}  // namespace gramtile
