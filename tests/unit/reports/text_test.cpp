#include "reports/text.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <algorithm>

namespace locksim::reports {

TEST_CASE("durations are exact") {
  CHECK(duration_text(999) == "999 ms");
  CHECK(duration_text(24'950) == "24.950 s");
  CHECK(duration_text(60'000) == "60 s");
  CHECK(duration_text(120'000) == "2 min");
  CHECK(duration_text(120'001) == "120.001 s");
  CHECK(time_text(-5) == "-0.005");
  CHECK(count_text(1'234'567, "state") == "1,234,567 states");
}

TEST_CASE("what would steer a terminal is written out") {
  CHECK(printable("a\x1b[31m\n\x7f") == R"(a\x1b[31m\n\x7f)");
  CHECK(printable("\xc2\x9b \xff") == R"(\x9b \xff)");
  CHECK(printable(std::string{'\xe2', '\x80', '\xae'}) == "\\u202e");
  CHECK(xml_escape("<a b=\"锁\">&'") == "&lt;a b=&quot;锁&quot;&gt;&amp;&#39;");
  CHECK(shell_word("it's $x") == R"('it'\''s $x')");
}

TEST_CASE("width counts columns") {
  CHECK(display_width("锁e\u0301") == 3);
  CHECK(pad("锁", 4) == "锁  ");
  CHECK(truncate("分布式锁", 6) == "分...");
  CHECK(wrap("paused for 5 s", 12) == std::vector<std::string>{"paused for", "5 s"});
}

TEST_CASE("any bytes wrap within the width and lose nothing but spaces") {
  CHECK(rc::check([](const std::string& bytes) {
    const std::string text = bytes + "分布 式锁" + bytes;
    const int width = *rc::gen::inRange(2, 30);
    std::string joined;
    for (const std::string& line : wrap(text, width)) {
      RC_ASSERT(display_width(line) <= width);
      joined += line;
    }
    std::string whole = printable(text);
    RC_ASSERT(printable(whole) == whole);
    RC_ASSERT(display_width(truncate(text, width)) <= width);
    std::erase(joined, ' ');
    std::erase(whole, ' ');
    RC_ASSERT(joined == whole);
  }));
}

}  // namespace locksim::reports
