#pragma once

#include <map>
#include <string_view>

namespace locksim {

/// Every style sheet and script below reports/, by its path there, such as "html/page.css".
const std::map<std::string_view, std::string_view>& report_assets();

}  // namespace locksim
