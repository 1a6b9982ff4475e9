#include "reports/diagram/geometry.hpp"

#include <algorithm>
#include <cstdint>

#include "reports/text.hpp"

namespace locksim::reports::diagram {
namespace {

/// In hundredths of the font's size. A character beyond ASCII is charged to its first byte.
int advance(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  const auto among = [byte](std::string_view set) { return set.find(byte) != set.npos; };
  if (code >= 0xf0) return 135;
  if (code >= 0xc0) return 104;
  if (code >= 0x80) return 0;
  if (among("ijl'|")) return 26;
  if (among(" .,:;!ftI/\\[]")) return 28;
  if (among("r()-`{}\"")) return 35;
  if (among("cksvxyzJ")) return 50;
  if (among("mMW@%")) return byte == 'm' ? 84 : 102;
  if (among("GOQ")) return 78;
  if (among("ABEFKPSTVXYZ&")) return 67;
  if (among("CDHNRUw")) return 73;
  return among("+<=>~") ? 59 : 56;
}

}  // namespace

int Segment::x_at(int y) const {
  return from.x + static_cast<int>(std::int64_t{to.x - from.x} * (y - from.y) / (to.y - from.y));
}

bool Segment::crosses(const Box& box) const {
  const int top = std::max(box.top, std::min(from.y, to.y));
  const int bottom = std::min(box.bottom, std::max(from.y, to.y));
  if (top >= bottom) return false;
  return std::min(x_at(top), x_at(bottom)) < box.right &&
         std::max(x_at(top), x_at(bottom)) > box.left;
}

int text_width(std::string_view text, int size, bool bold) {
  int hundredths = 0;
  for (const char byte : printable(text)) hundredths += advance(byte) + (bold ? 6 : 0);
  return (hundredths * size + 99) / 100;
}

std::vector<std::string> wrap_to_pixels(std::string_view text, int width, int size, bool bold) {
  const auto fits = [&](const std::string& line) { return text_width(line, size, bold) <= width; };
  for (int columns = width * 5 / (2 * size);; columns -= 1 + columns / 40) {
    std::vector<std::string> lines = wrap(text, columns);
    if (columns <= 2 || std::ranges::all_of(lines, fits)) return lines;
  }
}

}  // namespace locksim::reports::diagram
