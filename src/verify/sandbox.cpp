#include "verify/sandbox.hpp"

#include <algorithm>

#include "text/error.hpp"
#include "value/cast.hpp"

namespace mergelint::verify {

namespace {

constexpr size_t first_unused_rank = 7;

/// Enough to join a hundred rows to a hundred, yet a runaway case costs only milliseconds.
constexpr uint64_t steps_per_case = 60'000;
/// A long statement, such as a list of literal rows, needs more.
constexpr uint64_t steps_per_site = 40;

}  // namespace

engine::Rows rows_of(const engine::Database& database, const catalog::Table& table) {
  const engine::VersionPtr version = database.read(table);
  return version && version->width == table.columns.size() ? version->rows() : engine::Rows(table.columns.size());
}

Sandbox::Sandbox(const InputSpace& space, const InputAnalysis& analysis, Domains& domains,
                 engine::Environment environment)
    : space_(space),
      domains_(domains),
      environment_(std::move(environment)),
      loaded_(space.empty_case()),
      calls_(space.inputs().size()),
      usual_steps_(steps_per_case + steps_per_site * analysis.sites().size()) {
  reset_step_budget();
  environment_.prunes = false;
  environment_.partition_rows = engine::default_partition_rows;
  environment_.progress = nullptr;
  environment_.unknown = [this](const plan::Expr& expr, engine::Row arguments) { return unknown(expr, arguments); };

  for (const Site& site : analysis.sites()) {
    if (const auto* next = site.as<plan::NextValue>()) database_.set_drawn(next->sequence, used_sequence_values);
  }
}

void Sandbox::load(const Case& values) {
  for (size_t i = 0; i < values.size(); ++i) {
    calls_[i].clear();
    if (engine::same_rows_in_order(values[i], loaded_[i])) continue;
    const Input& input = space_.inputs()[i];
    if (input.kind == Input::Kind::Table) database_.load(input.name, values[i]);
    loaded_[i] = values[i];
    if (input.kind == Input::Kind::Parameter) environment_.parameters[input.name] = values[i][0][0];
  }
}

Value Sandbox::unknown(const plan::Expr& expr, engine::Row arguments) {
  const auto* call = expr.as<plan::Opaque>();
  const auto input = call ? space_.find(Input::Kind::Function, call->name) : std::nullopt;
  if (!input) throw SqlError(ErrorCode::Unsupported, "this has no known value", expr.span);
  const SlotId id = space_.inputs()[*input].columns[0];
  const uint64_t key = engine::hash_row(arguments);
  const engine::Rows& results = loaded_[*input];
  if (results.empty())
    throw SqlError(ErrorCode::Unsupported, "a column that this function computes is not modelled", expr.span);
  Value result = results[(key >> 32U) % results.size()][0];

  const Slot& slot = space_.slot(id);
  if (choice_ == FunctionChoice::Injective && !slot.tested && slot.content != TypeKind::Boolean) {
    std::vector<uint64_t>& calls = calls_[*input];
    const auto ordinal = static_cast<size_t>(std::ranges::find(calls, key) - calls.begin());
    if (ordinal == calls.size()) calls.push_back(key);
    if (ordinal > 0 || result.is_null()) result = domains_.plain(id, first_unused_rank + ordinal);
  }
  if (expr.type.kind == TypeKind::Unknown || expr.type.kind == slot.type.kind) return result;
  return cast(result, expr.type, space_.dialect());
}

}  // namespace mergelint::verify
