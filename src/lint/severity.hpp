#pragma once

#include <optional>
#include <string_view>

#include "lint/finding.hpp"

namespace mergelint::lint {

constexpr std::string_view severity_name(Severity severity) {
  constexpr std::string_view names[] = {"off", "info", "warning", "error"};
  return names[static_cast<size_t>(severity)];
}

constexpr std::optional<Severity> find_severity(std::string_view name) {
  for (const Severity severity : {Severity::Off, Severity::Info, Severity::Warning, Severity::Error}) {
    if (severity_name(severity) == name) return severity;
  }
  return std::nullopt;
}

}  // namespace mergelint::lint
