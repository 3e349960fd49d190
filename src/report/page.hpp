#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gramtile {

/// Text as HTML shows it, cut short if it is very long.
std::string escaped(std::string_view text);

/// One HTML document, with no scripts and nothing to fetch.
class Page {
 public:
  using Facts = std::vector<std::pair<std::string, std::string>>;

  explicit Page(std::string_view title);

  /// Names and values are plain text.
  void add_facts(std::string_view heading, const Facts& facts);
  /// `html` is taken as it is, and the others are plain text.
  void add_figure(std::string_view heading, std::string_view html, std::string_view caption = {});

  [[nodiscard]] std::string html() const { return html_ + "</main>\n</body>\n</html>\n"; }

 private:
  std::string html_;
};

}  // namespace gramtile
