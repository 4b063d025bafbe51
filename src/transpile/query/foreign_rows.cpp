// Streams and staged files, which no other engine has.

#include <algorithm>

#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "text/fill_in.hpp"
#include "transpile/query/block.hpp"

namespace mergelint::transpile {

void require_readable(const Job& job, const catalog::Table& table, Span span) {
  using Kind = catalog::Table::Kind;
  if (std::ranges::any_of(table.columns, is_stream_metadata) &&
      !(table.stream_of && has_form(job.to, "change feed", 2))) {
    refuse({span, table.stream_of ? "" : help::give_ddl},
           "the metadata of the stream {} is read, and {} keeps no such changes", table.name, job.to);
  }
  if (table.kind == Kind::Stage && !table.name.starts_with('@'))
    refuse(span, "rows that are read from files cannot be translated");
  if (table.kind != Kind::Table && table.kind != Kind::View && table.kind != Kind::Stage)
    refuse(span, "this source of rows is not translated");
}

void account_for_stream(Job& job, const catalog::Table& stream, Span span) {
  const std::string_view form =
      has_form(job.to, "change feed", 2)
          ? "the change feed of {}, which gives every change, not their net effect, from a version that the caller "
            "must "
            "give and advance"
          : "a table, which the caller must fill with the changes of {} and empty after each load";
  job.differ(Difference::Streams, span, "the stream {} becomes {}", stream.name, fill_in(form, stream.stream_of->name));
}

ast::QueryPtr change_feed(Writer& writer, const catalog::Table& stream, Span span) {
  account_for_stream(writer.job, stream, span);
  if (!has_form(writer.to, "change feed", 2)) return nullptr;
  writer.job.needs_stand_ins = true;
  if (writer.job.writes_stand_ins) return nullptr;
  const auto form = [&](std::string_view meaning) { return build::verbatim(phrase(writer.to, meaning)); };
  std::vector<ast::SelectItem> items{{form("columns of a change")}};
  for (const catalog::Column& column : stream.columns) {
    if (!is_stream_metadata(column)) continue;
    const std::string name = spell(column.name, column.key, writer.to);
    if (has_form(writer.to, column.key)) {
      items.push_back(select_item(form(column.key), name));
    } else if (to_lower(writer.statement.span.text()).find(column.key) != std::string::npos) {
      writer.lacks(span, column.name);
    }
  }
  const std::string& written =
      stream.stream_of->qualified_name.empty() ? stream.stream_of->name : stream.stream_of->qualified_name;
  const std::string table = writer.job.tables.write(syntax::parse_name(written, writer.from), stream.stream_of);
  const std::string version = as_word(syntax::parse_name(stream.name, writer.from).last().text) + "_version";
  const Sql feed =
      call(writer, "change feed", {text_literal(writer, table), phrase(writer.to, "parameter", version)}, span);
  return build::select(items, table_sql(writer.text(feed)), stream.append_only ? form("change is insert") : nullptr);
}

std::string staged_table(Writer& writer, const catalog::Table& stage, Span span) {
  const std::string_view path = std::string_view(stage.name).substr(0, stage.name.find_first_of(" \t\r\n("));
  std::string name = "staged_" + as_word(path);
  // Files that are read with other options are other rows.
  while (writer.job.stages.emplace(name, stage.id).first->second != stage.id) name += "_2";
  writer.job.differ(Difference::StagedFiles, span,
                    "{} becomes the table {}, which the caller must load: a column for each of $1, $2 and so on", path,
                    name);
  return name;
}

}  // namespace mergelint::transpile
