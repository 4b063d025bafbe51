// The part of InputAnalysis that traces expressions back to the slots that they read.

#include <algorithm>

#include "plan/constants.hpp"
#include "plan/walk.hpp"
#include "text/error.hpp"
#include "text/overloaded.hpp"
#include "value/cast.hpp"
#include "value/variant.hpp"
#include "verify/inputs/input_analysis.hpp"
#include "verify/inputs/text_format.hpp"

namespace mergelint::verify {

namespace {

constexpr size_t max_hints = 2000;
constexpr size_t max_lengths = 100;
constexpr int64_t max_length_hint = 5000;
constexpr int64_t max_subscript = 5;

Flow constant_flow(const Value& value) { return {.constants = {value}, .constant = true}; }

bool same_family(TypeKind a, TypeKind b) {
  return a == b || a == TypeKind::Unknown || b == TypeKind::Unknown || a == TypeKind::Variant ||
         (is_numeric(a) && is_numeric(b)) || (is_datetime(a) && is_datetime(b));
}

Type guessed_type(const plan::Statement& statement, const plan::Parameter& parameter) {
  for (const plan::ParameterMention& mention : statement.parameter_mentions) {
    if (mention.name == parameter.name && mention.type.kind != TypeKind::Unknown) return mention.type;
  }
  return {};
}

}  // namespace

SiteId InputAnalysis::read(const plan::Expr& expr) {
  if (const auto known = find(&expr)) return *known;
  Site site{.expr = &expr};
  plan::for_each_operand(expr, [&](const plan::ExprPtr& operand) { site.operands.push_back(read(*operand)); });
  for (const SiteId operand : site.operands) {
    const Flow& from = sites_[operand].flow;
    unite(site.flow.reads, from.reads);
    site.flow.counts = site.flow.counts || from.counts;
    site.flow.fresh = site.flow.fresh || from.fresh;
    site.flow.timed = site.flow.timed || from.timed;
  }
  site.flow.direct = false;
  trace(site);
  const auto id = static_cast<SiteId>(sites_.size());
  ids_.emplace(&expr, id);
  sites_.push_back(std::move(site));
  return id;
}

void InputAnalysis::trace(Site& site) {
  const auto unknown = [&](Input::Kind kind, const std::string& name, const Type& type) {
    const SlotId id = space_.add_unknown(kind, name, type);
    site.flow.carriers = {id};
    site.flow.direct = true;
    unite(site.flow.reads, {id});
  };
  std::visit(Overloaded{
                 [&](const plan::Constant& constant) { site.flow = constant_flow(constant.value); },
                 [&](const plan::ColumnRef& column) {
                   site.flow = (*columns_)[column.id].flow;
                   site.operands = (*columns_)[column.id].makers;
                 },
                 [&](const plan::Parameter& parameter) {
                   if (const auto set = variables_.find(parameter.name); set != variables_.end()) {
                     site.flow = set->second;
                   } else if (fixed_.parameters.contains(parameter.name)) {
                     site.flow = constant_flow(fixed_.parameters.at(parameter.name));
                   } else {
                     unknown(Input::Kind::Parameter, parameter.name, guessed_type(*statement_, parameter));
                   }
                 },
                 [&](const plan::Compare& test) {
                   link(flow(*test.left), flow(*test.right));
                   site.atom = true;
                 },
                 [&](const plan::InList& test) {
                   for (const plan::ExprPtr& item : test.items) link(flow(*test.operand), flow(*item));
                   site.atom = true;
                 },
                 [&](const plan::IsNull&) { site.atom = true; },
                 [](const plan::Logical&) {},
                 [](const plan::Not&) {},
                 [&](const plan::Case& choice) {
                   site.flow.direct = true;
                   site.flow.merge(flow(*choice.otherwise));
                   for (const plan::Case::Arm& arm : choice.arms) {
                     site.flow.merge(flow(*arm.then));
                     expect(flow(*arm.when), TypeKind::Boolean);
                   }
                 },
                 [&](const plan::Coalesce& choice) {
                   site.flow.direct = true;
                   for (const plan::ExprPtr& operand : choice.operands) site.flow.merge(flow(*operand));
                   link(site.flow, site.flow);
                 },
                 [&](const plan::Cast& conversion) { trace_cast(site, conversion); },
                 [&](const plan::Call& call) { trace_call(site, call); },
                 [&](const plan::Opaque& opaque) { unknown(Input::Kind::Function, opaque.name, site.expr->type); },
                 [&](const plan::NextValue&) { site.flow.fresh = true; },
                 [&](const plan::Subquery& subquery) { trace_subquery(site, subquery); },
             },
             site.expr->node);
}

void InputAnalysis::fold(Site& site) const {
  std::vector<Value> arguments;
  for (const SiteId operand : site.operands) {
    if (!sites_[operand].flow.constant) return;
    arguments.push_back(sites_[operand].flow.constants[0]);
  }
  plan::FoldingClock clock{fixed_.clock};
  const std::optional<Value> value = apply_to_constants(*site.expr, arguments, statement_->dialect, &clock);
  site.flow.constant = false;
  if (value) site.flow = {.constants = {*value}, .constant = true, .timed = site.flow.timed};
}

void InputAnalysis::trace_cast(Site& site, const plan::Cast& conversion) {
  const Type& to = site.expr->type;
  site.flow = flow(*conversion.operand);
  site.flow.constant = false;
  fold(site);
  if (to.kind != TypeKind::Text) expect(site.flow, to.kind);
  for (const SlotId id : site.flow.carriers) {
    if (is_shape(to) && space_.slot(id).shape.empty()) space_.slot(id).shape = to.name;
  }
  if (to.kind == TypeKind::Text && to.precision > 0) hint_length(site.flow.reads, to.precision);
}

void InputAnalysis::trace_call(Site& site, const plan::Call& call) {
  const Function& function = *call.function;
  if (function.volatility == Volatility::Volatile) {
    site.flow.fresh = true;
    return;
  }
  if (function.volatility == Volatility::Clock) site.flow.timed = true;
  fold(site);
  if (site.flow.constant || trace_json(site, call)) return;
  site.atom = site.expr->type.kind == TypeKind::Boolean;
  trace_arguments(site, call);
}

bool InputAnalysis::trace_json(Site& site, const plan::Call& call) {
  if (call.arguments.empty()) return false;
  const Function& function = *call.function;
  const Flow& container = flow(*call.arguments[0]);
  const bool plausible = function.parameter_kind(0) == TypeKind::Variant || site.expr->type.kind == TypeKind::Variant ||
                         call.arguments[0]->type.kind == TypeKind::Variant || function.has(ReadsJson);
  if (!plausible || container.carriers.empty()) return false;
  std::vector<Value> others;
  for (size_t i = 1; i < call.arguments.size(); ++i) {
    if (!flow(*call.arguments[i]).constant) return false;
    others.push_back(flow(*call.arguments[i]).constants[0]);
  }
  const std::optional<PathPattern> path = accessed_part(function, others, statement_->dialect);
  if (!path) return false;

  const Slots parts = parts_at(container.carriers, *path);
  if (others.size() == 1 && others[0].kind() == TypeKind::Integer) {
    const auto length = static_cast<size_t>(std::clamp<int64_t>(others[0].as_integer(), 0, max_subscript)) + 1;
    for (const SlotId id : parts) space_.slot(id).elements = std::max(space_.slot(id).elements, length);
  }
  site.flow.carriers = parts;
  site.flow.direct = container.direct;
  unite(site.flow.reads, parts);
  if (function.parameter_kind(0) == TypeKind::Text) expect(container, TypeKind::Variant);
  return true;
}

void InputAnalysis::trace_arguments(Site& site, const plan::Call& call) {
  const Function& function = *call.function;
  const TypeKind result = site.expr->type.kind;
  const auto varying = std::ranges::count_if(site.operands, [&](SiteId id) { return !sites_[id].flow.constant; });
  const bool mixes = function.has(Digests) || result == TypeKind::Boolean || (result == TypeKind::Text && varying > 1);
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Flow& argument = flow(*call.arguments[i]);
    if (argument.constant) {
      const Value& value = argument.constants[0];
      if (static_cast<int>(i) == function.date_part) continue;
      hint(site.flow.reads, value);
      if (value.kind() == TypeKind::Integer) hint_length(site.flow.reads, value.as_integer());
      continue;
    }
    const bool converts = (i == 0 || varying == 1) && function.has(Converts | ReadsFormat) && result != TypeKind::Text;
    TypeKind wanted = converts ? result : function.parameter_kind(i);
    if (is_datetime(wanted) && call.arguments[i]->type.kind == TypeKind::Date) wanted = TypeKind::Date;
    if (wanted == TypeKind::Text && function.has(NamesZone)) {
      expect(argument, TypeKind::Text);
      for (const SlotId id : argument.carriers) space_.slot(id).names_zone = true;
      continue;
    }
    if (wanted != TypeKind::Text)
      expect(argument, wanted, converts && varying == 1 && is_datetime(result) ? format_read_by(call, i) : "");
    if (wanted == TypeKind::Text && argument.direct) {
      for (const SlotId id : argument.carriers) {
        if (space_.slot(id).type.kind == TypeKind::Unknown) space_.slot(id).type.kind = TypeKind::Text;
      }
    }
    if (mixes || (!converts && !same_family(call.arguments[i]->type.kind, result))) continue;
    unite(site.flow.carriers, argument.carriers);
    site.flow.direct = varying == 1 && argument.direct && (converts || is_datetime(result));
  }
  // An operator's signature allows dates too; unless the result is a date or a text, expect numbers.
  if (function.is(Fn::Add, Fn::Subtract, Fn::Multiply, Fn::Divide, Fn::Remainder) && !is_datetime(result) &&
      result != TypeKind::Text) {
    for (const plan::ExprPtr& argument : call.arguments) {
      if (!is_datetime(argument->type.kind)) expect(flow(*argument), TypeKind::Integer);
    }
  }
}

std::string InputAnalysis::format_read_by(const plan::Call& call, size_t index) const {
  if (call.arguments.size() == 1) return "";
  std::vector<Value> arguments(call.arguments.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (i != index) arguments[i] = flow(*call.arguments[i]).constants[0];
  }
  return accepted_format(*call.function, std::move(arguments), index, statement_->dialect);
}

void InputAnalysis::trace_subquery(Site& site, const plan::Subquery& subquery) {
  read(subquery.query);
  site.atom = subquery.kind != plan::Subquery::Kind::Scalar;
  if (!site.atom) {
    site.flow = (*columns_)[subquery.query->columns[0]].flow;
    site.flow.constant = false;
  }
  for (size_t i = 0; i < subquery.query->columns.size() && subquery.kind != plan::Subquery::Kind::Exists; ++i) {
    const Column& column = (*columns_)[subquery.query->columns[i]];
    unite(site.flow.reads, column.flow.reads);
    site.operands.insert(site.operands.end(), column.makers.begin(), column.makers.end());
    if (i < subquery.operands.size()) link(flow(*subquery.operands[i]), column.flow);
  }
  plan::walk(*subquery.query, {.rel = [&](const plan::Rel& rel) {
    if (!rel.as<plan::Filter>() && !rel.as<plan::Join>()) return;
    plan::for_each_expr(rel, [&](const plan::ExprPtr& test) { unite(site.flow.reads, flow(*test).reads); });
  }});
}

Slots InputAnalysis::parts_at(const Slots& parents, const PathPattern& path) {
  Slots parts;
  for (SlotId id : parents) {
    const TypeKind kind = space_.slot(id).type.kind;
    if (kind != TypeKind::Unknown && kind != TypeKind::Text && kind != TypeKind::Variant) continue;
    for (const std::optional<std::string>& key : path) id = space_.add_part(id, key);
    unite(parts, {id});
  }
  return parts;
}

void InputAnalysis::link(const Flow& a, const Flow& b) {
  Slots both = a.carriers;
  unite(both, b.carriers);
  for (const SlotId id : both) space_.join_families(both[0], id);
  for (const Value& value : a.constants) hint(b.origins(), value);
  for (const Value& value : b.constants) hint(a.origins(), value);
  for (const auto& [one, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    if (!other->constant) continue;
    for (const SlotId id : one->carriers) space_.slot(id).tested = true;
    if (other->constants[0].kind() != TypeKind::Text) expect(*one, unwrap(other->constants[0]).kind());
  }
}

void InputAnalysis::hint(const Slots& slots, const Value& value) {
  const Value scalar = unwrap(value);
  if (scalar.is_null() || scalar.kind() == TypeKind::Variant || scalar.kind() == TypeKind::Interval) return;
  for (const SlotId id : slots) add_once(space_.slot(id).hints, scalar, max_hints);
}

void InputAnalysis::hint_length(const Slots& slots, int64_t length) {
  if (length < 0 || length > max_length_hint) return;
  for (const SlotId id : slots) add_once(space_.slot(id).lengths, static_cast<size_t>(length), max_lengths);
}

void InputAnalysis::expect(const Flow& flow, TypeKind content, const std::string& format) {
  if (content == TypeKind::Unknown || content == TypeKind::Other) return;
  for (const SlotId id : flow.carriers) {
    Slot& slot = space_.slot(id);
    // A slot that is read both as a date and as a time must hold timestamps.
    const bool is_half =
        slot.content != slot.type.kind && (slot.content == TypeKind::Date || slot.content == TypeKind::Time);
    if (is_half && content != slot.content && (is_datetime(content) || content == TypeKind::Time))
      slot.content = TypeKind::Timestamp;
    if (slot.content != TypeKind::Unknown || (content == TypeKind::Variant && slot.type.kind == content)) continue;
    slot.content = content;
    slot.format = format;
  }
}

}  // namespace mergelint::verify
