#pragma once

#include <optional>
#include <string_view>

#include "lint/finding.hpp"

namespace mergelint::lint {

constexpr std::string_view severity_name(Severity severity) {
  switch (severity) {
    case Severity::Off: return "off";
    case Severity::Info: return "info";
    case Severity::Warning: return "warning";
    case Severity::Error: return "error";
  }
  return {};
}

constexpr std::optional<Severity> find_severity(std::string_view name) {
  for (const Severity severity : {Severity::Off, Severity::Info, Severity::Warning, Severity::Error}) {
    if (severity_name(severity) == name) return severity;
  }
  return std::nullopt;
}

}  // namespace mergelint::lint
