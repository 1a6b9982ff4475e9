#pragma once

#include <string>
#include <string_view>
#include <vector>

// Whole pixels only, so that a picture has the same bytes on every machine.

namespace locksim::reports::diagram {

struct Point {
  int x = 0;
  int y = 0;
};

struct Box {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  [[nodiscard]] int width() const { return right - left; }
  [[nodiscard]] int height() const { return bottom - top; }
  [[nodiscard]] int middle() const { return (top + bottom) / 2; }
  [[nodiscard]] Box grown(int across, int down) const {
    return {left - across, top - down, right + across, bottom + down};
  }
  [[nodiscard]] bool overlaps(const Box& other) const {
    return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
  }
};

/// Never horizontal: it joins two lanes.
struct Segment {
  Point from;
  Point to;

  [[nodiscard]] int x_at(int y) const;
  [[nodiscard]] bool crosses(const Box& box) const;
};

constexpr int label_size = 12;
constexpr int label_height = 14;

/// No less than the text takes in Helvetica and the fonts that share its metrics.
int text_width(std::string_view text, int size = label_size, bool bold = false);

/// Lines no wider than `width` pixels.
std::vector<std::string> wrap_to_pixels(std::string_view text, int width, int size, bool bold);

}  // namespace locksim::reports::diagram
