#pragma once

#include <string>
#include <string_view>

namespace locksim::reports::html {

/// `opening` is a tag's name and its attributes, such as `p class="cause"`. `content` is markup.
std::string element(std::string_view opening, std::string_view content);

/// The same around text, which is escaped. Nothing if there is no text.
std::string text_element(std::string_view opening, std::string_view text);

}  // namespace locksim::reports::html
