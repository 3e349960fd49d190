#include "data/labels.hpp"

#include <gtest/gtest.h>

#include <set>

namespace gramtile {

TEST(Labels, NumbersAreComparedByValue) {
  LabelTable table;
  for (const char* text : {"01", "1.0", " +1 ", "1e0"})
    EXPECT_EQ(table.intern(text), table.intern("1")) << text;
  EXPECT_EQ(table.intern("0.50"), table.intern("5e-1"));
  EXPECT_EQ(table.intern("-0.0"), table.intern("0"));
  EXPECT_EQ(table.intern(" Cl"), table.intern("Cl "));
}

TEST(Labels, DifferentValuesStayApart) {
  const std::vector<std::string> ascending{"-2", "0.5", "2", "10", "9007199254740992", "C", "c"};
  LabelTable table;
  for (std::size_t i = 1; i < ascending.size(); ++i) {
    EXPECT_TRUE(table.less(table.intern(ascending[i - 1]), table.intern(ascending[i])))
        << ascending[i];
  }
  std::set<Label> labels;
  for (const char* text : {"9007199254740992", "9007199254740993", "4611686018427387904",
                           "18446744073709551615", "18446744073709551614"}) {
    EXPECT_TRUE(labels.insert(table.intern(text)).second) << text;
    EXPECT_EQ(table.text(table.intern(text)), text);
  }
}

}  // namespace gramtile
