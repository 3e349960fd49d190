#include "report/page.hpp"

#include <fmt/format.h>

namespace gramtile {
namespace {

constexpr std::string_view kStyle = R"(
body { margin: 0; font: 15px/1.45 system-ui, sans-serif; color: #1a1a1a; background: #fff; }
main { max-width: 780px; margin: 0 auto; padding: 16px 20px 48px; }
h1 { font-size: 24px; overflow-wrap: anywhere; }
h2 { font-size: 17px; margin: 28px 0 8px; overflow-wrap: anywhere; }
table { border-collapse: collapse; }
th, td { padding: 2px 14px 2px 0; text-align: left; vertical-align: top; }
th { color: #555; font-weight: normal; min-width: 8em; }
td { overflow-wrap: anywhere; }
.counts th, .counts td { padding: 6px 10px; text-align: center; overflow-wrap: normal; min-width: 0; }
figure { margin: 0; overflow-x: auto; }
figcaption { color: #555; }
svg { max-width: 100%; height: auto; font-size: 13px; }
image { image-rendering: pixelated; }
.key { display: inline-block; margin-right: 18px; overflow-wrap: anywhere; }
)";

}  // namespace

std::string escaped(std::string_view text) {
  constexpr std::size_t kLongest = 2000;
  std::string html;
  for (const char c : text.substr(0, kLongest)) {
    if (std::string_view("<>&\"'").find(c) != std::string_view::npos) {
      html += fmt::format("&#{};", static_cast<int>(c));
    } else {
      html += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
  }
  return text.size() > kLongest ? html + "…" : html;
}

Page::Page(std::string_view title)
    : html_(fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<main>
<h1>{0}</h1>
)",
                        escaped(title), kStyle)) {}

void Page::add_facts(std::string_view heading, const Facts& facts) {
  if (facts.empty()) return;
  if (!heading.empty()) html_ += fmt::format("<h2>{}</h2>\n", escaped(heading));
  html_ += "<table>\n";
  for (const auto& [name, value] : facts)
    html_ += fmt::format("<tr><th>{}</th><td>{}</td></tr>\n", escaped(name), escaped(value));
  html_ += "</table>\n";
}

void Page::add_figure(std::string_view heading, std::string_view html, std::string_view caption) {
  html_ += fmt::format("<h2>{}</h2>\n<figure>\n{}\n<figcaption>{}</figcaption>\n</figure>\n",
                       escaped(heading), html, escaped(caption));
}

}  // namespace gramtile
