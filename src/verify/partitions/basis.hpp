#pragma once

#include <string_view>

namespace mergelint::verify {

/// The table whose partitions were counted: a made-up one, one shaped by a catalog export, or the user's own rows.
enum class Basis { Synthetic, Catalog, Rows };

constexpr std::string_view basis_name(Basis basis) {
  return basis == Basis::Rows ? "rows" : basis == Basis::Catalog ? "catalog" : "synthetic";
}

}  // namespace mergelint::verify
