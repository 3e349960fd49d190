// The spectrum kernel (Leslie, Eskin and Noble 2002): the dot product of the counts of a string's
// substrings of k characters. Characters are Unicode's, not bytes. Cost: k times the length.
#include "core/hash.hpp"
#include "core/scratch.hpp"
#include "kernels/registry.hpp"

namespace gramtile {
namespace {

class Spectrum final : public FeatureMap {
 public:
  explicit Spectrum(Index length) : length_(length) {}

  void count(const Sample& sample, FeatureSink& sink) const override {
    const std::string_view text = sample.string;
    Scratch<Index> starts(std::ssize(text) + 1);
    Index characters = 0;
    for (Index i = 0; i < std::ssize(text); ++i) {
      if ((text[i] & 0xC0) != 0x80) starts.data()[characters++] = i;
    }
    starts.data()[characters] = std::ssize(text);

    const Range windows{0, std::max<Index>(characters - length_ + 1, 0)};
    Scratch<Key> keys(windows.size());
    for (Index i = 0; i < windows.end; ++i) {
      keys.data()[i] = hash_values(slice(text, {starts.data()[i], starts.data()[i + length_]}));
    }
    sink.add(slice(keys, windows));
  }

  [[nodiscard]] Part part() const override { return Part::string; }

 private:
  Index length_;
};

}  // namespace

KernelEntry spectrum_entry() {
  return {.name = "spectrum",
          .description = "dot product of the counts of a string's substrings of k characters",
          .parameters = {{"k", "3"}},
          .make = [](Arguments& arguments) {
            return Kernel::Counting{std::make_shared<Spectrum>(arguments.integer("k", 1, 1000))};
          }};
}

}  // namespace gramtile
