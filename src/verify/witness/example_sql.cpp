#include "verify/witness/example_sql.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "dialect/definition.hpp"
#include "dialect/zone_names.hpp"
#include "plan/walk.hpp"
#include "syntax/print/build.hpp"
#include "syntax/print/names.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"
#include "value/function.hpp"
#include "verify/witness/load_sql.hpp"
#include "verify/witness/table_sql.hpp"

namespace mergelint::verify {

namespace {

std::string comment(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return "-- " + text + "\n";
}

const Example::Unknown* find_unknown(const std::vector<Example::Unknown>& unknowns, const std::string& name) {
  return find_or_null(unknowns, [&](const Example::Unknown& each) { return each.name == name; });
}

/// Writes one statement's script under names of its own.
class ScriptWriter {
 public:
  ScriptWriter(const Example& example, Dialect dialect)
      : example_(example), dialect_(dialect), syntax_(definition_syntax(dialect_)) {
    for (const Example::Table& each : example.tables) name_of(each.table->id, each.table->name);
  }

  /// The statement as the script runs it. What it needs becomes part of the set-up.
  std::string add(const plan::Statement& statement) {
    statement_ = &statement;
    edits_.clear();
    for (const auto& definition : statement.definitions) name_of(definition->id, definition->name);
    for (const plan::TableMention& mention : statement.table_mentions) {
      if (const auto named = names_.find(mention.id); named != names_.end())
        edits_.push_back({mention.span, named->second});
    }
    for (const plan::ParameterMention& mention : statement.parameter_mentions) {
      if (const auto* given = find_unknown(example_.parameters, mention.name)) replace(mention.span, literal(*given));
    }
    plan::walk(statement, {.expr = [&](const plan::Expr& expr) { replace_call(expr); }});
    std::ranges::sort(edits_, {}, [](const Replacement& edit) {
      return std::tuple(edit.span.begin, ~edit.span.end, std::string_view(edit.text));
    });
    for (const auto& definition : statement.definitions) {
      if (defined_.insert(definition->id).second) definitions_ += define(*definition);
    }
    return load_sql(statement, [this](Span span) { return edited(span); });
  }

  TableNamer namer() {
    return [this](const catalog::Table& table) { return name_of(table.id, table.name); };
  }

  std::string set_up() { return preamble_ + create_tables_sql(example_, namer(), dialect_) + definitions_; }

 private:
  const std::string& name_of(const std::string& id, std::string_view written) {
    if (const auto known = names_.find(id); known != names_.end()) return known->second;
    std::string name(written);
    if (!syntax::is_word(name) || syntax::spell_name(name, {}, dialect_) != name) {
      // The schema stays in the name, which keeps it apart from a CTE that is named after the table.
      const size_t last = written.rfind('.');
      const size_t previous =
          last == std::string_view::npos || last == 0 ? std::string_view::npos : written.rfind('.', last - 1);
      name = plain_name(written.substr(previous + 1));
      if (last == std::string_view::npos) name += "_table";
    }
    while (!taken_.insert(to_lower(name)).second) name += "_2";
    return names_[id] = name;
  }

  ast::ExprPtr literal(const Example::Unknown& given) const {
    return build::constant(dialect_, given.value, given.type);
  }

  void replace(Span span, const ast::ExprPtr& value) {
    edits_.push_back({span, syntax::print(*value, dialect_, syntax::Lines::One, ast::Precedence::Atom)});
  }

  bool is_written(Span span) const {
    const auto* merge = statement_->as<plan::Merge>();
    return statement_->span.contains(span) || (merge != nullptr && merge->deletion.contains(span)) ||
           std::ranges::any_of(statement_->definitions, [&](const auto& each) { return each->span.contains(span); });
  }

  /// What would not exist on an empty database, or would give another value there.
  void replace_call(const plan::Expr& expr) {
    if (!expr.span || !is_written(expr.span)) return;
    if (const auto* opaque = expr.as<plan::Opaque>()) {
      const Example::Unknown* given = find_unknown(example_.functions, opaque->name);
      if (!given) return;
      replace(expr.span, build::cast(literal(*given), build::type(type_sql(dialect_, given->type))));
      if (noted_.insert(given->name).second)
        preamble_ += comment(fmt::format("A constant stands for {}.", given->name));
    } else if (const auto* next = expr.as<plan::NextValue>(); next && !syntax_.next_value.empty()) {
      const std::string sequence = plain_name(next->sequence);
      edits_.push_back({expr.span, fmt::format(fmt::runtime(syntax_.next_value), sequence)});
      if (noted_.insert(sequence).second) preamble_ += create_sequence_sql(sequence, next->start, next->step, dialect_);
    } else if (const auto* call = expr.as<plan::Call>();
               call && example_.clock && call->function->volatility == Volatility::Clock) {
      std::vector<Value> arguments;
      for (const plan::ExprPtr& argument : call->arguments) {
        if (!argument->as<plan::Constant>()) return;
        arguments.push_back(argument->as<plan::Constant>()->value);
      }
      const Value now =
          call->function->evaluate(arguments, {.dialect = dialect_, .result = expr.type, .clock = *example_.clock});
      replace(expr.span, build::constant(dialect_, now, expr.type));
    }
  }

  std::string edited(Span span) const {
    const std::string_view text = span.text();
    std::string sql;
    uint32_t done = span.begin;
    for (const Replacement& edit : edits_) {
      if (!span.contains(edit.span) || edit.span.begin < done) continue;
      sql += text.substr(done - span.begin, edit.span.begin - done);
      sql += edit.text;
      done = edit.span.end;
    }
    return sql.append(text.substr(done - span.begin));
  }

  /// Empty where the query's own names will do.
  std::vector<ast::Name> column_list(const plan::Definition& definition) const {
    std::vector<ast::Name> names;
    bool renames = false;
    for (size_t i = 0; i < definition.column_names.size(); ++i) {
      const plan::Column& column = statement_->columns[definition.query->columns[i]];
      if (column.rest) return {};
      const std::string& name = definition.column_names[i];
      renames = renames || !equals_ignoring_case(name, column.name);
      names.push_back(build::name(name));
    }
    return renames ? names : std::vector<ast::Name>();
  }

  std::string define(const plan::Definition& definition) const {
    const bool is_table = definition.kind == plan::Definition::Kind::Snapshot && syntax_.create_table_as;
    const ast::CreateView view{build::qualified(build::name(names_.at(definition.id))),
                               {},
                               column_list(definition),
                               build::verbatim_query(edited(definition.span))};
    ast::CreateTable table{.name = view.name, .query = view.query};
    for (const ast::Name& name : view.columns) table.columns.push_back({name});
    const std::string sql = syntax::print(is_table ? ast::Statement{table} : ast::Statement{view}, dialect_) + ";\n";
    return syntax_.batch_separator.empty() ? sql : fmt::format("{0}\n{1}{0}\n", syntax_.batch_separator, sql);
  }

  const Example& example_;
  const plan::Statement* statement_ = nullptr;
  Dialect dialect_;
  DefinitionSyntax syntax_;
  std::map<std::string, std::string> names_;
  std::set<std::string> taken_;
  std::set<std::string> noted_;
  std::vector<Replacement> edits_;
  std::string preamble_;
  std::set<std::string> defined_;
  std::string definitions_;
};

}  // namespace

std::string tables_sql(const Example& example, Dialect dialect) {
  const DefinitionSyntax syntax = definition_syntax(dialect);
  std::string sql;
  for (const Example::Unknown& given : example.parameters) {
    sql += comment(fmt::format("With {} = {}", given.name, sql_literal(dialect, given.value, given.type)));
  }
  for (const Example::Unknown& given : example.functions) {
    if (given.shown)
      sql += comment(fmt::format("Where {} gives {}", given.name, sql_literal(dialect, given.value, given.type)));
  }
  if (example.clock) sql += comment(fmt::format("Run at {}", to_text(example.now())));
  if (example.time_zone != TimeZone()) {
    const std::string_view form = set_time_zone_form(dialect);
    const std::string name = example.time_zone.name();
    sql += form.empty() ? comment("On a server in the time zone " + name)
                        : fmt::format(fmt::runtime(form), sql_literal(dialect, Value::text(name))) + ";\n";
  }

  std::set<std::string> containers;
  const auto create = [&](std::string_view form, const std::vector<std::string>& parts) {
    const std::string name = fmt::format("{}", fmt::join(parts, "."));
    if (!form.empty() && containers.insert(to_lower(name)).second) sql += fmt::format(fmt::runtime(form), name) + ";\n";
  };
  const auto name_of = [&](const catalog::Table& table) {
    if (table.kind == catalog::Table::Kind::Stage) return plain_name(table.name);
    const ast::QualifiedName name = syntax::parse_name(table.name, dialect);
    std::vector<std::string> parts;
    for (size_t i = 0; i + 1 < name.parts.size(); ++i) {
      if (name.parts[i].placeholder || name.parts[i].text.empty()) return table.name;
      parts.push_back(syntax::spell_name(name.parts[i].text, name.parts[i].key, dialect));
    }
    if (parts.size() == 2) create(syntax.create_database, {parts[0]});
    if (!parts.empty()) create(syntax.create_schema, parts);
    return table.name;
  };
  const std::string tables = create_tables_sql(example, name_of, dialect);
  return sql + tables;
}

std::string script_sql(const Example& example, const plan::Statement& statement, size_t runs) {
  ScriptWriter writer(example, statement.dialect);
  const std::string once = writer.add(statement);
  std::string sql = writer.set_up();
  for (size_t run = 0; run < runs; ++run) sql += once;
  return sql;
}

std::string replay_sql(const Example& first, const Example& second, const plan::Statement& full,
                       const plan::Statement& load) {
  const Dialect dialect = load.dialect;
  ScriptWriter writer(first, dialect);
  const std::string built = writer.add(full);
  const std::string loaded = writer.add(load);
  const ast::RelationPtr target =
      build::table(build::qualified(build::verbatim_name(writer.namer()(*first.tables[0].table))));
  const std::string shown = statement_sql({build::select({{build::star()}}, target)}, dialect);
  const ast::Delete emptied{.target = *target, .where = build::equal(build::number(1), build::number(1))};
  return writer.set_up() + comment("The first build") + built + comment("The later rows") +
         change_tables_sql(first, second, writer.namer(), dialect) + comment("The incremental run") + loaded + shown +
         comment("A full build") + statement_sql({emptied}, dialect) + built + shown;
}

}  // namespace mergelint::verify
