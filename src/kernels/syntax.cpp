// A recursive-descent parser for
//
//   sum      = product {"+" product}
//   product  = factor {"*" factor}
//   factor   = number | "(" sum ")" | name ["(" [argument {"," argument}] ")"]
//   argument = name "=" value | sum
#include "kernels/syntax.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"

namespace gramtile {
namespace {

constexpr int kDeepestNesting = 64;

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) {}

  Syntax parse() {
    Syntax root = sum(0);
    peek();
    if (position_ < std::ssize(text_)) expected("'+', '*' or the end");
    return root;
  }

 private:
  [[nodiscard]] char at(Index position) const {
    return position < std::ssize(text_) ? text_[position] : '\0';
  }

  char peek() {
    while (is_blank(at(position_))) ++position_;
    return at(position_);
  }

  bool take(char wanted) {
    if (peek() != wanted) return false;
    ++position_;
    return true;
  }

  /// A name, a number or a parameter's value. A sign belongs to it only in an exponent.
  std::string word() {
    const Index start = position_;
    const bool numeric = !is_letter(at(start));
    for (;; ++position_) {
      const char c = at(position_);
      const bool exponent_sign = numeric && position_ > start && (c == '+' || c == '-') &&
                                 (at(position_ - 1) == 'e' || at(position_ - 1) == 'E');
      if (!is_letter(c) && !is_digit(c) && c != '.' && !exponent_sign) break;
    }
    return std::string(text_.substr(start, position_ - start));
  }

  [[noreturn]] void expected(std::string_view what) {
    if (peek() == '-') {
      refuse_expression(text_, position_,
                        "a minus sign is not allowed, because a difference is not a kernel");
    }
    refuse_expression(text_, position_, fmt::format("expected {}", what));
  }

  template <class Operand>
  Syntax chain(Syntax::Kind kind, char sign, const Operand& operand) {
    peek();
    Syntax node{.kind = kind, .position = position_};
    do {
      node.operands.push_back(operand());
    } while (take(sign));
    return node.operands.size() == 1 ? std::move(node.operands[0]) : std::move(node);
  }

  Syntax sum(int depth) {
    if (depth > kDeepestNesting) {
      refuse_expression(
          text_, position_,
          fmt::format("this passes the limit of {} levels of nesting", kDeepestNesting));
    }
    return chain(Syntax::Kind::sum, '+',
                 [&] { return chain(Syntax::Kind::product, '*', [&] { return factor(depth); }); });
  }

  Syntax factor(int depth) {
    if (take('(')) {
      Syntax inner = sum(depth + 1);
      if (!take(')')) expected("')'");
      return inner;
    }
    if (is_letter(peek())) return call(depth);

    const Index start = position_;
    const std::string digits = word();
    if (digits.empty()) expected("a kernel, such as wl(h=3), or a number");
    const std::optional<double> number = parse_number(digits);
    if (!number) refuse_expression(text_, start, quote(digits) + " is not a finite number");
    return {.kind = Syntax::Kind::number, .position = start, .number = *number};
  }

  Syntax call(int depth) {
    Syntax node{.kind = Syntax::Kind::call, .position = position_};
    node.name = word();
    if (!take('(') || take(')')) return node;
    do {
      argument(node, depth);
    } while (take(','));
    if (!take(')')) expected("',' or ')'");
    return node;
  }

  void argument(Syntax& node, int depth) {
    const bool named = is_letter(peek());
    Setting setting{.name_position = position_};
    setting.name = word();
    if (!named || !take('=')) {
      position_ = setting.name_position;
      node.operands.push_back(sum(depth + 1));
      return;
    }
    const char first = peek();
    setting.value_position = position_;
    if (take('-') || take('+')) setting.value = first;
    setting.value += word();
    if (first == '[' || setting.value.find("..") != std::string::npos) {
      refuse_expression(text_, setting.value_position,
                        setting.name + " takes one value, not a list");
    }
    if (setting.value.empty()) expected("a value for " + setting.name);
    node.settings.push_back(std::move(setting));
  }

  std::string_view text_;
  Index position_ = 0;
};

}  // namespace

Syntax parse_syntax(std::string_view expression) { return Parser(expression).parse(); }

bool is_name(std::string_view text) {
  return !text.empty() && is_letter(text[0]) &&
         std::ranges::all_of(text, [](char c) { return is_letter(c) || is_digit(c); });
}

void refuse_expression(std::string_view expression, Index position, std::string_view cause) {
  constexpr Index kShown = 60;  // on each side
  const Index first = std::max<Index>(0, position - kShown);
  std::string shown(expression.substr(first, 2 * kShown));
  std::ranges::replace_if(
      shown, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
  refuse("in the kernel expression, at character {}: {}\n  {}\n  {}^", position + 1, cause, shown,
         std::string(position - first, ' '));
}

}  // namespace gramtile
