#include "core/simd.hpp"

#include <hwy/targets.h>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace gramtile {
namespace {

std::string target_name(std::int64_t target) {
  if (target == HWY_AVX3) return "avx512";
  if (target == HWY_SCALAR || target == HWY_EMU128) return "portable";
  return lower_case(hwy::TargetName(target));
}

/// Kept from the first call, since Highway no longer reports the targets that we disable.
const std::vector<std::int64_t>& runnable_targets() {
  static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

}  // namespace

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const std::int64_t target : runnable_targets()) names.push_back(target_name(target));
  return names;
}

void use_instruction_set(const std::string& name) {
  for (const std::int64_t target : runnable_targets()) {
    if (target_name(target) != name) continue;
    hwy::DisableTargets(~target);
    hwy::GetChosenTarget().Update(target);
    return;
  }
  refuse("this processor has no instruction set {}; it runs {}", quote(name),
         join(instruction_sets()));
}

std::string instruction_set() { return target_name(hwy::SupportedAndGeneratedTargets().front()); }

}  // namespace gramtile
