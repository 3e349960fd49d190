#include "core/text.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace gramtile {

TEST(Text, NumbersAreWholeWordsAndFinite) {
  EXPECT_EQ(parse_number("+2e-1"), 0.2);
  EXPECT_EQ(parse_number(".5"), 0.5);
  for (const char* text : {"", "+", "+-1", "1x", "1 2", "nan", "inf", "1e999", "0x10"}) {
    EXPECT_EQ(parse_number(text), std::nullopt) << text;
  }
}

TEST(Text, IntegersComeInAnySpelling) {
  for (const char* text : {"12", "012", "+12", "12.0", "1.2e1"})
    EXPECT_EQ(parse_integer(text), 12) << text;
  for (const char* text : {"12.5", "1e30", "99999999999999999999"}) {
    EXPECT_EQ(parse_integer(text), std::nullopt) << text;
  }
}

RC_GTEST_PROP(Text, EveryIntegerReadsBack, (Index value)) {
  RC_ASSERT(parse_integer(std::to_string(value)).value_or(~value) == value);
  std::string digits = with_commas(value);
  std::erase(digits, ',');
  RC_ASSERT(digits == std::to_string(value));
}

TEST(Text, SizesAreInPowersOf1024) {
  EXPECT_EQ(parse_size("900M"), Index{900} << 20);
  EXPECT_EQ(parse_size("1.5 GiB"), Index{3} << 29);
  EXPECT_EQ(parse_size("4096"), 4096);
  for (const char* text : {"", "G", "-1G", "0", "8X", "1e30T"})
    EXPECT_EQ(parse_size(text), std::nullopt) << text;
}

TEST(Text, ReadsWellInMessages) {
  EXPECT_EQ(with_commas(-1234567), "-1,234,567");
  EXPECT_EQ(counted(1, "vertex", "vertices"), "1 vertex");
  EXPECT_EQ(format_bytes(3.2e9), "3.0 GiB");
  EXPECT_EQ(format_duration(200), "3 min 20 s");
  EXPECT_EQ(quote("a\x1b[0m"), "'a\\x1b[0m'");
  EXPECT_EQ(quote(std::string(59, 'a') + "éé"), "'" + std::string(59, 'a') + "...'");
}

}  // namespace gramtile
