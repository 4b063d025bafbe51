#include "engine/hash_index.hpp"
#include "engine/planner.hpp"
#include "text/error.hpp"

namespace mergelint::engine {
namespace {

using Kind = plan::Subquery::Kind;

constexpr size_t rows_worth_hashing = 16;

Value negated(const Value& truth) { return truth.is_null() ? Value() : Value::boolean(!truth.as_boolean()); }

/// A subquery that reads no outer row is run once.
class SubqueryRunner {
 public:
  SubqueryRunner(Planner& planner, const plan::Subquery& subquery)
      : subquery_(subquery), operands_(subquery.operands.size()) {
    if (subquery.kind != Kind::Exists) columns_ = subquery.query->columns;
    planner.need(columns_);
    query_ = planner.build(*subquery.query);
  }

  Value operator()(Context& context) {
    if (!subquery_.correlated.empty() || round_number_ != context.round_number()) fill(context);
    switch (subquery_.kind) {
      case Kind::Exists: return Value::boolean(!rows_.empty());
      case Kind::Scalar:
        if (rows_.size() > 1) throw SqlError(ErrorCode::Cardinality, "the subquery returns more than one row");
        return rows_.empty() ? Value() : rows_[0][0];
      case Kind::Any: return quantified(context);
      case Kind::All: break;
    }
    return negated(quantified(context));
  }

 private:
  void fill(Context& context) {
    const size_t enough = subquery_.kind == Kind::Exists ? 1 : subquery_.kind == Kind::Scalar ? 2 : SIZE_MAX;
    round_number_ = 0;
    hashed_ = false;
    rows_.reset(columns_.size());
    query_(context, [&] {
      context.save(columns_, rows_.add());
      return rows_.size() < enough;
    });
    round_number_ = context.round_number();
  }

  /// Whether the comparison holds for any row. For ALL, whether its opposite does.
  Value quantified(Context& context) {
    const plan::CompareOp op = subquery_.kind == Kind::All ? plan::opposite(subquery_.op) : subquery_.op;
    for (size_t i = 0; i < operands_.size(); ++i) operands_[i] = context.evaluate(*subquery_.operands[i]);
    if (op == plan::CompareOp::Equal && subquery_.correlated.empty() && rows_.size() >= rows_worth_hashing) {
      if (auto known = membership(context)) return *std::move(known);
    }
    Value result = Value::boolean(false);
    for (size_t row = 0; row < rows_.size(); ++row) {
      spend(units_per_step + 4 * operands_.size());
      Value truth = compare_row(context, rows_[row], op);
      if (truth.is_true()) return truth;
      if (truth.is_null()) result = Value();
    }
    return result;
  }

  /// Compares row values: equal if all parts are, different if any are, and ordered by the first part that is not
  /// equal.
  Value compare_row(Context& context, Row row, plan::CompareOp op) const {
    using enum plan::CompareOp;
    const auto part = [&](plan::CompareOp by, size_t i) {
      return context.compare_values(by, operands_[i], row[i], type_at(context, i));
    };
    const bool decisive = op == NotEqual || op == Distinct;
    if (!decisive && op != Equal && op != NotDistinct) {
      size_t first = 0;
      while (first + 1 < operands_.size() && part(Equal, first).is_true()) ++first;
      return part(op, first);
    }
    Value result = Value::boolean(!decisive);
    for (size_t i = 0; i < operands_.size(); ++i) {
      Value truth = part(op, i);
      if (truth.is_null()) {
        result = Value();
      } else if (truth.as_boolean() == decisive) {
        return truth;
      }
    }
    return result;
  }

  /// For `x IN (...)` on many rows. Nullopt where hashing cannot tell.
  std::optional<Value> membership(Context& context) {
    if (!hashed_) hash_rows(context);
    for (size_t i = 0; i < operands_.size(); ++i) {
      if (operands_[i].is_null() && operands_.size() == 1) return Value();
      if (operands_[i].is_null() || family_of(operands_[i].kind()) != families_[i]) return std::nullopt;
      key_[i] = context.key_of(operands_[i], type_at(context, i));
    }
    if (members_.find(key_)) return Value::boolean(true);
    if (!has_null_) return Value::boolean(false);
    return operands_.size() == 1 ? std::optional(Value()) : std::nullopt;
  }

  void hash_rows(Context& context) {
    key_.resize(operands_.size());
    members_.reset(key_.size());
    families_.assign(key_.size(), TypeKind::Unknown);
    has_null_ = false;
    for (size_t row = 0; row < rows_.size(); ++row) {
      for (size_t i = 0; i < key_.size(); ++i) {
        key_[i] = context.key_of(rows_[row][i], type_at(context, i));
        has_null_ = has_null_ || key_[i].is_null();
        widen_family(families_[i], key_[i]);
      }
      members_.add(key_);
    }
    hashed_ = true;
  }

  const Type& type_at(const Context& context, size_t index) const {
    return comparison_type(subquery_.operands[index]->type, context.type_of(columns_[index]));
  }

  const plan::Subquery& subquery_;
  Columns columns_;
  Operator query_;
  Rows rows_;
  uint64_t round_number_ = 0;
  std::vector<Value> operands_;

  bool hashed_ = false;
  RowSet members_;
  bool has_null_ = false;
  std::vector<TypeKind> families_;
  std::vector<Value> key_;
};

}  // namespace

PreparedSubquery make_subquery(Planner& planner, const plan::Subquery& subquery) {
  return SubqueryRunner(planner, subquery);
}

}  // namespace mergelint::engine
