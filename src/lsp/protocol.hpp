#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <string>
#include <string_view>

#include "text/span.hpp"

namespace mergelint::lsp {

using Json = nlohmann::json;

/// The path of a `file:` URI; nullopt for any other.
std::optional<std::string> path_of_uri(std::string_view uri);

/// Turns places into the protocol's positions, whose columns count UTF-16 units, or bytes if the client can take that.
struct Positions {
  bool counts_bytes = false;

  Json position(const SourceFile& file, uint32_t offset) const;
  Json range(const Place& place) const;
};

}  // namespace mergelint::lsp
