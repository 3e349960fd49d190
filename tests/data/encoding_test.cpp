#include "data/input/encoding.hpp"

#include <gtest/gtest.h>

namespace gramtile {

TEST(Encoding, AByteIsJudgedAlikeAtEveryPlace) {
  for (std::size_t before = 0; before < 18; ++before) {
    for (const std::size_t after : {0, 1, 8}) {
      const auto among_ascii = [&](const std::string& middle) {
        return std::string(before, 'a') + middle + std::string(after, 'b');
      };
      EXPECT_TRUE(is_utf8(among_ascii("é")));
      std::string latin = among_ascii("\xE9");
      EXPECT_FALSE(is_utf8(latin));
      repair_utf8(latin);
      EXPECT_EQ(latin, among_ascii("é"));
      EXPECT_EQ(plain_digits(among_ascii("−1")), among_ascii("-1"));
    }
  }
}

}  // namespace gramtile
