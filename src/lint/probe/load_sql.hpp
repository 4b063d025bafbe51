#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lint/rule.hpp"
#include "syntax/print/build.hpp"

namespace mergelint::lint {

/// SQL for a table that the load names at `mention`. If it returns no text, LoadSql writes the usual name.
using TableNamer = std::function<std::string(const catalog::Table& table, Span mention)>;

/// The parts of a MERGE as they are written, for a query that runs apart from its script. Tables get the database and
/// schema that USE or a routine gave them.
class LoadSql {
 public:
  explicit LoadSql(const Context& context, TableNamer namer = {});

  /// The MERGE's CTEs without the word WITH, and its source with any alias. Either may be nowhere.
  Span with_text() const { return with_; }
  Span source_text() const { return source_; }
  /// Nowhere unless ON is a written condition.
  Span on_text() const;

  ast::With with() const;
  ast::RelationPtr source() const;
  /// Only for a target that is named.
  ast::RelationPtr target() const;
  ast::ExprPtr on() const;
  /// A value over the source's columns. Null if it has no text that could stand alone.
  ast::ExprPtr on_source(const plan::Expr& value) const;

  struct Mention {
    const catalog::Table* table = nullptr;
    Span span;
  };
  /// Where a FROM in this part of the statement names a table or a view.
  std::vector<Mention> tables_in(Span part) const;
  std::string text(Span part) const;

 private:
  std::string name_of(const Mention& mention) const;

  const Context& context_;
  TableNamer namer_;
  Span with_;
  Span source_;
  /// In the order of the text.
  std::vector<Mention> mentions_;
};

}  // namespace mergelint::lint
