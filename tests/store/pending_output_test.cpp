#include "store/pending_output.hpp"

#include <gmock/gmock.h>

#include <fstream>

#include "support/ranks.hpp"

namespace gramtile {
namespace {

std::string first_word(const Path& path) {
  std::string word;
  std::ifstream(path) >> word;
  return word;
}

}  // namespace

TEST(PendingOutput, TheOldFileStaysUntilTheCommit) {
  const TemporaryFolder folder(world());
  std::ofstream(folder / "out") << "old";
  for (const bool commit : {false, true}) {
    {
      PendingOutput output(world(), {folder / "out", true});
      std::ofstream(output.partial()) << "new";
      EXPECT_EQ(first_word(folder / "out"), "old");
      if (commit) output.commit();
    }
    EXPECT_EQ(first_word(folder / "out"), commit ? "new" : "old");
    EXPECT_FALSE(exists(folder / "out.partial"));
  }
}

TEST(PendingOutput, ASecondJobIsRefusedAndDisturbsNothing) {
  const TemporaryFolder folder(world());
  PendingOutput first(world(), {folder / "out"});
  std::ofstream(first.partial()) << "first";
  EXPECT_THAT(refusal_of([&] {
                const PendingOutput second(world(), {folder / "out", true});
              }),
              testing::HasSubstr("another job"));
  first.commit();
  EXPECT_EQ(first_word(folder / "out"), "first");
}

TEST(PendingOutput, AFileThatAppearsMeanwhileIsKeptAndSoIsTheResult) {
  const TemporaryFolder folder(world());
  {
    PendingOutput output(world(), {folder / "out"});
    std::ofstream(output.partial()) << "ours";
    std::ofstream(folder / "out") << "theirs";
    EXPECT_THROW(output.commit(), Error);
  }
  EXPECT_EQ(first_word(folder / "out"), "theirs");
  EXPECT_EQ(first_word(folder / "out.partial"), "ours");
}

TEST(PendingOutput, NoNameOfAnInputIsReplaced) {
  const TemporaryFolder folder(world());
  const Path input = folder / "input.partial";
  std::ofstream(input) << "precious";
  create_symlink(input, folder / "soft");
  create_hard_link(input, folder / "hard");
  for (const char* name : {"input.partial", "./input.partial", "soft", "hard", "input"}) {
    EXPECT_THAT(refusal_of([&] {
                  const PendingOutput output(world(), {folder / name, true, {input}});
                }),
                testing::HasSubstr("would replace the input"));
  }
  EXPECT_EQ(first_word(input), "precious");
}

}  // namespace gramtile
