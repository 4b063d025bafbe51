#pragma once

#include <string>

#include "lint/probe/load_sql.hpp"

/// Why a part of a load cannot be copied into a query that runs in another session and changes nothing. Each gives a
/// phrase about the load, or nothing if the part can be.
namespace mergelint::lint {

std::string obstacle_in(const Context& context, const LoadSql& sql, Span part);
std::string obstacle_in_source(const Context& context, const LoadSql& sql);
std::string obstacle_in_target(const Context& context, const LoadSql& sql);
/// In the target, the source or ON.
std::string obstacle_in_join(const Context& context, const LoadSql& sql);

}  // namespace mergelint::lint
