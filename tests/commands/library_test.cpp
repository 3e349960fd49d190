// The public interface, as a program that links the library uses it.
#include <gmock/gmock.h>

#include "gramtile/commands/commands.hpp"
#include "parallel/raw_handle.hpp"
#include "support/ranks.hpp"

namespace gramtile {

TEST(DistributedLibrary, FitsAndPredictsOnAProgramsOwnCommunicator) {
  for_each_rank_count([](Job& job) {
    const TemporaryFolder folder(job.comm());
    std::vector<std::string> warnings;
    const Session session(MPI_Comm_c2f(raw_handle(job.comm())),
                          {.warning = [&](const std::string& text) { warnings.push_back(text); }});
    generate(session, {.count = 500, .output = {folder / "train"}});
    generate(session, {.count = 100, .seed = 1, .output = {folder / "new"}});
    const FitOptions options{.data = {folder / "train"}, .output = {folder / "model.h5"}};
    EXPECT_EQ(fit(session, options).number("n"), 500);
    EXPECT_THAT(refusal_of([&] { fit(session, options); }), testing::HasSubstr("exists"));

    const Summary summary =
        predict(session, {folder / "model.h5", {folder / "new"}, {folder / "new.h5"}});
    EXPECT_GT(summary.number("metrics/r2"), 0.5);
    EXPECT_EQ(summary.number("metrics/accuracy"), std::nullopt);

    pca(session, {.data = {.path = folder / "new", .head = 3},
                  .components = {5},
                  .output = {folder / "pca.h5"}});
    EXPECT_EQ(warnings.size(), session.rank() == 0 ? 1 : 0);
  });
}

}  // namespace gramtile
