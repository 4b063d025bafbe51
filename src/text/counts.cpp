#include "text/counts.hpp"

#include <fmt/format.h>

namespace mergelint {

std::string grouped(size_t number) {
  if (number < 1000) return std::to_string(number);
  return fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string counted(size_t number, std::string_view noun) {
  const std::string_view ending = noun.ends_with('x') || noun.ends_with("ch") ? "es" : "s";
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : ending);
}

}  // namespace mergelint
