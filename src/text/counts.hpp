#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace mergelint {

/// "1,250"
std::string grouped(size_t number);
/// "1 row", "1,250 rows"
std::string counted(size_t number, std::string_view noun);

}  // namespace mergelint
