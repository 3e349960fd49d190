#include "report/colour.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <cmath>

namespace gramtile {
namespace {

std::string big_endian(std::size_t value) {
  std::string bytes;
  for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(value >> shift & 0xFF);
  return bytes;
}

std::string png_chunk(const std::string& type, const std::string& content) {
  const std::string checked = type + content;
  return big_endian(content.size()) + checked +
         big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(checked.data()), checked.size()));
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::string_view group = bytes.substr(first, 3);
    unsigned bits = 0;
    for (std::size_t k = 0; k < group.size(); ++k)
      bits |= static_cast<unsigned char>(group[k]) << (16 - 8 * k);
    for (std::size_t k = 0; k < 4; ++k)
      text += k <= group.size() ? kDigits[bits >> (18 - 6 * k) & 63] : '=';
  }
  return text;
}

double within_unit(double share) { return share > 0 ? std::min(share, 1.0) : 0; }

}  // namespace

std::string class_colour(Index number) {
  constexpr std::array<const char*, kClassColours> kColours{
      "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000"};
  return number < 0 || number >= 2 * kClassColours ? "#aaaaaa" : kColours[number % kClassColours];
}

std::array<std::uint8_t, 3> ramp(double share) {
  constexpr std::array<std::array<double, 3>, 5> kStops{
      {{68, 1, 84}, {59, 82, 139}, {33, 145, 140}, {94, 201, 98}, {253, 231, 37}}};
  const double place = within_unit(share) * (kStops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), kStops.size() - 2);
  std::array<std::uint8_t, 3> colour{};
  for (std::size_t k = 0; k < colour.size(); ++k)
    colour[k] = static_cast<std::uint8_t>(
        std::lerp(kStops[below][k], kStops[below + 1][k], place - static_cast<double>(below)));
  return colour;
}

std::string ramp_colour(double share) {
  const auto [red, green, blue] = ramp(share);
  return fmt::format("#{:02x}{:02x}{:02x}", red, green, blue);
}

std::string image_address(const Table& shares, bool grey) {
  std::vector<Bytef> lines;
  for (Index i = 0; i < shares.rows(); ++i) {
    lines.push_back(0);  // no filter
    for (const double share : shares.row(i)) {
      const auto level = static_cast<std::uint8_t>(255 * (1 - within_unit(share)));
      std::ranges::copy(grey ? std::array{level, level, level} : ramp(share),
                        std::back_inserter(lines));
    }
  }
  uLongf size = compressBound(lines.size());
  std::string packed(size, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &size, lines.data(), lines.size());
  packed.resize(size);
  const std::string eight_bit_colour{8, 2, 0, 0, 0};
  return "data:image/png;base64," +
         base64("\x89PNG\r\n\x1a\n" +
                png_chunk("IHDR", big_endian(shares.columns()) + big_endian(shares.rows()) +
                                      eight_bit_colour) +
                png_chunk("IDAT", packed) + png_chunk("IEND", ""));
}

}  // namespace gramtile
