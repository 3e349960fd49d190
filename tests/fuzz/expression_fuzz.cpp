// Any text is refused, or else gives a kernel whose spelled-out text gives that text again.
#include <cstdlib>

#include "gramtile/core/error.hpp"
#include "kernels/kernel.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  std::string text;
  try {
    text = gramtile::parse_kernel({bytes, size}).text;
  } catch (const gramtile::Error&) {
    return 0;
  }
  if (gramtile::parse_kernel(text).text != text) std::abort();
  return 0;
}
