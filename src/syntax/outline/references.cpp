#include "syntax/outline/references.hpp"

#include <unordered_map>
#include <utility>

#include "syntax/outline/cursor.hpp"

namespace mergelint::syntax {
namespace {

class ReferenceReader {
 public:
  ReferenceReader(Span sql, Dialect dialect) : cursor_(sql, dialect) {}

  std::vector<Reference> read() {
    while (!cursor_.at_end()) {
      if (cursor_.is("(")) {
        open();
      } else if (cursor_.is(")") && levels_.size() > 1) {
        close();
      } else if (!read_keyword()) {
        read_name();
      }
    }
    return std::move(found_);
  }

 private:
  /// The state of the statement's top level, or of one pair of brackets in it.
  struct Level {
    /// FROM here starts a list of tables, as it does not in EXTRACT(day FROM t.at).
    bool is_query = false;
    enum class Clause { Other, With, From } clause = Clause::Other;
    /// The CTE being read. Its name hides a table only after its query, unless it is RECURSIVE.
    std::string open_cte;
    bool recursive = false;
    std::vector<std::string> ctes;
  };
  using Clause = Level::Clause;

  void open() {
    const bool is_cte = levels_.back().clause == Clause::With && cursor_.previous().any({"as", "materialized"});
    levels_.push_back({.is_query = is_cte || expects_table_, .clause = expects_table_ ? Clause::From : Clause::Other});
    cursor_.advance();
  }

  void close() {
    for (const std::string& name : levels_.back().ctes) --ctes_[name];
    const bool was_query = levels_.back().is_query;
    levels_.pop_back();
    if (was_query && !levels_.back().open_cte.empty()) add_cte(std::exchange(levels_.back().open_cte, {}));
    expects_table_ = false;
    cursor_.advance();
  }

  void add_cte(std::string name) {
    ++ctes_[name];
    levels_.back().ctes.push_back(std::move(name));
  }

  bool read_keyword() {
    Level& level = levels_.back();
    if (cursor_.any({"only", "lateral", "if", "not", "exists"}) && expects_table_) {
      // The table is still to come.
    } else if (cursor_.is("recursive")) {
      level.recursive = true;
    } else if (cursor_.is("with") && (level.clause != Clause::From || expects_table_)) {
      enter(Clause::With, false);
    } else if (cursor_.any({"select", "values", "set", "where", "group", "order", "having", "qualify", "window", "when",
                            "union", "intersect", "except", "returning", "output"})) {
      level.is_query = level.is_query || cursor_.is("select");
      // A CASE in a join's condition does not end the list of tables.
      enter(cursor_.is("when") && !cursor_.ahead().any({"matched", "not"}) ? level.clause : Clause::Other, false);
    } else if (cursor_.is("from")) {
      const bool is_operator = cursor_.previous() == "distinct" || !level.is_query;
      enter(is_operator ? level.clause : Clause::From, !is_operator);
    } else if (cursor_.any({"join", "apply"}) || (cursor_.is(",") && level.clause == Clause::From) ||
               (cursor_.is("using") && !(cursor_.ahead().is("(") && level.clause == Clause::From))) {
      enter(Clause::From, true);
    } else if (cursor_.any({"into", "clone", "inherits"}) || names_object()) {
      enter(Clause::Other, true);
    } else {
      return false;
    }
    cursor_.advance();
    return true;
  }

  void enter(Clause clause, bool expects_table) {
    levels_.back().clause = clause;
    expects_table_ = expects_table;
  }

  /// Whether the word introduces an object's name here. It may also be a column's name or an operator.
  bool names_object() const {
    if (cursor_.is("for")) return cursor_.previous() == "value";
    if (!cursor_.any({"table", "view", "like"})) return false;
    if (cursor_.is("like")) return !seen_query_ && cursor_.ahead().at_name();
    // TABLE('t') is a name, and TABLE(f(x)) a call.
    return !cursor_.ahead().is("(") || (expects_table_ && cursor_.ahead(2).at_name());
  }

  void read_name() {
    seen_query_ = seen_query_ || cursor_.previous().any({"select", "where"});
    const bool is_table = std::exchange(expects_table_, false);
    const bool is_run = cursor_.previous().any({"exec", "execute", "call", "task"});
    Level& level = levels_.back();
    const bool is_cte = level.clause == Clause::With && cursor_.previous().any({"with", "recursive", ","});
    ast::QualifiedName name = cursor_.at_name() ? cursor_.read_name() : ast::QualifiedName();
    if (name.empty()) return cursor_.advance();
    if (is_cte) {
      if (level.recursive) return add_cte(name.last().key);
      level.open_cte = name.last().key;
    } else if (name.parts.size() > 1 && name.last().key == "nextval") {
      name.parts.pop_back();
      found_.push_back({std::move(name)});
    } else if (is_table) {
      if (cursor_.is("(") && level.clause == Clause::From) found_.push_back({name, Reference::Kind::Routine});
      if (name.parts.size() > 1 || ctes_[name.last().key] == 0) found_.push_back({std::move(name)});
    } else if (is_run || cursor_.is("(")) {
      found_.push_back({std::move(name), Reference::Kind::Routine});
    }
  }

  Cursor cursor_;
  std::vector<Level> levels_{{.is_query = true}};
  /// How many CTEs of each name are in scope.
  std::unordered_map<std::string, size_t> ctes_;
  bool expects_table_ = false;
  bool seen_query_ = false;
  std::vector<Reference> found_;
};

}  // namespace

std::vector<Reference> references(Span sql, Dialect dialect) { return ReferenceReader(sql, dialect).read(); }

}  // namespace mergelint::syntax
