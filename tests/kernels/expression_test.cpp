#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "kernels/kernel.hpp"
#include "support/ranks.hpp"

namespace gramtile {

TEST(Expression, SpellsOutEveryParameter) {
  EXPECT_EQ(parse_kernel("gaussian").text, "gaussian(linear, sigma=median)");
  EXPECT_EQ(parse_kernel("gaussian(gamma=.50)").text, "gaussian(linear, gamma=0.5)");
  EXPECT_EQ(parse_kernel("wl").text, "wl(h=3, edge_labels=true)");
  EXPECT_EQ(parse_kernel(" wl_oa ( edge_labels = False,h=02 ) ").text,
            "wl_oa(h=2, edge_labels=false)");
  EXPECT_EQ(parse_kernel("1e+2*(edge_histogram()+.5)+((vertex_histogram))").text,
            "100 * (edge_histogram + 0.5) + vertex_histogram");
}

TEST(Expression, ProductsBindTighterThanSums) {
  const Kernel kernel = parse_kernel("wl + 2 * wl_oa");
  EXPECT_EQ(std::get<Kernel::Combination>(kernel.definition), Kernel::Combination::sum);
  EXPECT_EQ(kernel.operands.at(1).text, "2 * wl_oa(h=3, edge_labels=true)");
}

TEST(Expression, ErrorsNameTheCauseAndPointAtIt) {
  const std::vector<std::tuple<std::string, int, std::string>> cases{
      {"normalise(wl)", 1, "the nearest name is 'normalize'"},
      {"wl(hh=2)", 4, "the nearest is 'h'"},
      {"wl(h=2, h=3)", 9, "given twice"},
      {"wl(h=65)", 6, "from 0 to 64"},
      {"wl(h=-1)", 6, "from 0 to 64"},
      {"wl(h=1.5)", 6, "a whole number"},
      {"wl(h=1..5)", 6, "not a list"},
      {"wl(edge_labels=1)", 16, "true or false"},
      {"wl(3)", 4, "write wl(h=3, edge_labels=true)"},
      {"wl - wl_oa", 4, "a difference is not a kernel"},
      {"-1 * wl", 1, "minus sign"},
      {"gaussian(sigma=0)", 16, "a number from"},
      {"gaussian(sigma=1, gamma=2)", 19, "not both"},
      {"normalize(wl", 13, "expected ',' or ')'"},
      {"wl wl", 4, "expected '+', '*' or the end"},
      {"1e999 * wl", 1, "not a finite number"},
      {"2 + 3", 1, "only a number"},
      {"", 1, "expected a kernel"},
      {std::string(100'000, '('), 66, "64 levels"},
  };
  for (const auto& each : cases) {
    const std::string message = refusal_of([&] { parse_kernel(std::get<0>(each)); });
    EXPECT_THAT(message,
                testing::HasSubstr("at character " + std::to_string(std::get<1>(each)) + ":"));
    EXPECT_THAT(message, testing::HasSubstr(std::get<2>(each)));
  }
  EXPECT_THAT(refusal_of([] { parse_kernel("2 * wll"); }),
              testing::EndsWith("\n  2 * wll\n      ^"));
}

namespace {

std::string random_expression(int depth) {
  const int choice = *rc::gen::resize(100, rc::gen::inRange(0, depth == 0 ? 2 : 7));
  if (choice == 0) return *rc::gen::element<std::string>("wl", "wl_oa(h=1)", "edge_histogram");
  if (choice == 1) return *rc::gen::element<std::string>("0.1", "1e-7", "3e22") + "*wl";
  if (choice == 2) return random_expression(depth - 1) + "+" + random_expression(depth - 1);
  if (choice == 3) return random_expression(depth - 1) + "*" + random_expression(depth - 1);
  return (choice == 4 ? "normalize(" : "(") + random_expression(depth - 1) + ")";
}

bool same_tree(const Kernel& a, const Kernel& b) {
  return a.text == b.text && std::ranges::equal(a.operands, b.operands, same_tree);
}

}  // namespace

RC_GTEST_PROP(Expression, ItsTextGivesTheSameTreeAgain, ()) {
  const Kernel kernel = parse_kernel(random_expression(4));
  RC_ASSERT(same_tree(parse_kernel(kernel.text), kernel));
}

}  // namespace gramtile
