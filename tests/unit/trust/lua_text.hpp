#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <utility>

#include "tests/unit/trust/case_plan.hpp"

namespace locksim::test {

/// Builds an indented Lua file.
class LuaText {
 public:
  explicit LuaText(Padding padding = {}) : padding_(std::move(padding)) {}

  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_.append(2 * depth_, ' ');
    text_ += fmt::format(format, std::forward<Arguments>(arguments)...) + "\n";
  }

  /// A statement that ends with an action, so that padding may follow it.
  template <class... Arguments>
  void action(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    line(format, std::forward<Arguments>(arguments)...);
    gap();
  }

  /// A place for padding. Lua between two actions is one step, so this must be at an end of it.
  void gap() {
    if (!padding_.statement.empty() && gaps_++ % padding_.stride == 0) {
      line("{}", padding_.statement);
    }
  }

  void open(std::string_view heading) {
    if (depth_ == 0 && heading.starts_with("function")) text_ += "\n";
    line("{}", heading);
    ++depth_;
  }
  void close() {
    --depth_;
    line("end");
  }

  const std::string& text() const { return text_; }

 private:
  Padding padding_;
  std::string text_;
  std::size_t depth_ = 0;
  int gaps_ = 0;
};

}  // namespace locksim::test
