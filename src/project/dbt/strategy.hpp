#pragma once

#include <string>

#include "dialect/load_form.hpp"
#include "project/dbt/context.hpp"

namespace mergelint::project::dbt {

/// How an incremental model is loaded from its second run on.
struct Strategy {
  /// As the model or its adapter names it.
  LoadForm form = LoadForm::Merge;
  /// What that comes to. A merge without a key appends, for one.
  LoadForm runs_as = LoadForm::Merge;
  /// Why only dbt can tell; else empty.
  std::string obstacle;
};

Strategy strategy_of(Inputs& inputs, Context& context);

/// SQL for the time at which a microbatch model's batch begins; empty if the model is no such one. All batches are
/// alike, so one is taken whose start lies on no coarser unit's edge.
std::string batch_start(Context& context);

}  // namespace mergelint::project::dbt
