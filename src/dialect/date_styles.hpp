#pragma once

#include <cstdint>
#include <string_view>

namespace mergelint {

/// The TO_CHAR format for a style number of SQL Server's CONVERT; empty for one that is not modelled.
constexpr std::string_view date_style(int64_t number) {
  switch (number) {
    case 20:
    case 120: return "YYYY-MM-DD HH24:MI:SS";
    case 23: return "YYYY-MM-DD";
    case 101: return "MM/DD/YYYY";
    case 102: return "YYYY.MM.DD";
    case 103: return "DD/MM/YYYY";
    case 104: return "DD.MM.YYYY";
    case 108: return "HH24:MI:SS";
    case 111: return "YYYY/MM/DD";
    case 112: return "YYYYMMDD";
    default: return {};
  }
}

}  // namespace mergelint
