#pragma once

#include <vector>

#include "project/dbt/context.hpp"
#include "syntax/ast/statement.hpp"
#include "syntax/print/build.hpp"

namespace mergelint::project::dbt {

/// How the model's settings have its table stored. `anchor` stands for a setting that is written nowhere.
std::vector<ast::Layout> layouts_of(Context& context, Span anchor);

/// What a setting such as `partition_by` partitions by. `qualifier` is put before each column, unless it is empty.
build::Exprs layout_keys(const Value& setting, std::string_view qualifier = {});

}  // namespace mergelint::project::dbt
