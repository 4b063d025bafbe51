#include "verify/unseen.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "dialect/word_list.hpp"
#include "syntax/ast.hpp"
#include "value/function.hpp"

namespace mergelint::verify {
namespace {

using Bearing = ast::Unparsed::Bearing;

Dialect dialect_of(const Program& program) {
  const auto step = std::ranges::find_if(program.steps, &Program::Step::statement);
  return step != program.steps.end() ? step->statement->dialect : default_dialect;
}

bool names_a_zone(const plan::Expr& expr) {
  const auto* call = expr.as<plan::Call>();
  if (call == nullptr) return false;
  const std::string_view name = call->function->name;
  const auto is_zoned = [](const plan::ExprPtr& argument) { return argument->type.zoned; };
  const bool counts_from_utc =
      name.find("epoch") != std::string_view::npos || name.find("unix") != std::string_view::npos;
  return is_listed("at time zone,current_utc,utc_timestamp", name, ',') ||
         (name == "current_date" && !call->arguments.empty()) ||
         (counts_from_utc && (expr.type.zoned || std::ranges::any_of(call->arguments, is_zoned)));
}

}  // namespace

std::optional<Doubt> unshared_syntax(const Program& before, const Program& after, bool have_one_plan) {
  const bool is_translation = dialect_of(before) != dialect_of(after);
  std::map<std::string_view, std::pair<int, const ast::Unparsed*>> balance;
  for (const Program* program : {&before, &after}) {
    for (const Program::Step& step : program->steps) {
      if (!step.statement) continue;
      for (const ast::Unparsed* part : step.statement->unparsed) {
        if (is_translation && part->bearing == Bearing::Hint) continue;
        balance[part->words] = {balance[part->words].first + (program == &before ? 1 : -1), part};
      }
    }
  }
  for (const auto& [words, entry] : balance) {
    const auto& [surplus, part] = entry;
    if (surplus != 0 || (part->bearing == Bearing::Anything && !have_one_plan))
      return Doubt{fmt::format("{} is not modelled", excerpt(part->span)), part->span};
  }
  return std::nullopt;
}

std::optional<Doubt> zone_dependence(const Model& model, const Suspects& suspects) {
  const std::vector<Site>& sites = model.survey.sites();
  for (SiteId id = 0; id < sites.size(); ++id) {
    if (!sites[id].expr || !suspects[id].any || !names_a_zone(*sites[id].expr)) continue;
    return Doubt{
        fmt::format("the difference may depend on the session's time zone, through {}", excerpt(sites[id].expr->span)),
        sites[id].expr->span};
  }
  return std::nullopt;
}

std::optional<Doubt> cast_of_guessed_type(const Model& model, const Program& before, const Program& after,
                                          const Fingerprints& of_before) {
  // A translation spells out the casts that its original leaves to the engine.
  if (dialect_of(before) != dialect_of(after)) return std::nullopt;
  const std::vector<Site>& sites = model.survey.sites();
  std::map<std::pair<Slots, std::string>, std::pair<unsigned, Span>> sides;
  for (const Site& site : sites) {
    const auto* cast = site.expr ? site.expr->as<plan::Cast>() : nullptr;
    if (!cast || cast->implicit || cast->operand->type_known || site.flow.reads.empty()) continue;
    auto& [seen, span] = sides[{site.flow.reads, type_sql(dialect_of(before), site.expr->type)}];
    seen |= of_before.has_part(site.expr) ? 1U : 2U;
    span = site.expr->span;
  }
  for (const auto& [cast, use] : sides) {
    if (use.first != 3)
      return Doubt{fmt::format("without DDL it is a guess what {} changes", excerpt(use.second)), use.second};
  }
  return std::nullopt;
}

}  // namespace mergelint::verify
