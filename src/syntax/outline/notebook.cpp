#include "syntax/outline/notebook.hpp"

#include <algorithm>
#include <string>

#include "dialect/word_list.hpp"
#include "syntax/outline/finder.hpp"
#include "syntax/outline/host_tokens.hpp"
#include "syntax/outline/load_forms.hpp"
#include "syntax/outline/merge_text.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/fragment.hpp"

namespace mergelint::syntax {
namespace {

bool starts_line(std::string_view text, size_t at) { return at == 0 || text[at - 1] == '\n' || text[at - 1] == '\r'; }

size_t find_line(std::string_view text, std::string_view mark, size_t from) {
  size_t at = text.find(mark, from);
  while (at != std::string_view::npos && !starts_line(text, at)) at = text.find(mark, at + 1);
  return at;
}

enum class CellLanguage { Sql, Python };

/// A first word such as `%sql` or `%%bigquery` names another language than the notebook's.
void read_cell(Outline& outline, Span cell, CellLanguage usual, size_t scope) {
  const std::string_view start = trim(cell.text());
  const std::string_view magic = start.starts_with('%') ? start.substr(0, start.find_first_of(" \t\r\n")) : "";
  const auto offset = static_cast<size_t>(start.data() - cell.text().data());
  if (is_listed("%sql %%sql %%bigquery %%sparksql", magic)) {
    // A magic for the whole cell takes options on its own line.
    const std::string_view rest = trim(start.substr(magic.size(), start.find('\n') - magic.size()));
    const bool has_options =
        magic.starts_with("%%") && !has_word(rest, "merge") && !has_word(rest, "delete") && !may_start_other_form(rest);
    const size_t skipped = has_options ? std::min(start.find('\n'), start.size()) : magic.size();
    Finder(outline, cell.part(offset + skipped), scope).read_sql();
  } else if (magic.empty() && usual == CellLanguage::Sql) {
    Finder(outline, cell, scope).read_sql();
  } else if (!is_listed("%md %md-sandbox %sh %%sh %%bash %%markdown %fs %r", magic)) {
    const Span code = cell.part(magic.empty() ? 0 : offset + magic.size());
    Finder(outline, code, scope).read_program(magic == "%scala" ? HostLanguage::Jvm : HostLanguage::Python);
  }
}

size_t add_cell(Outline& outline, size_t number, size_t scope) {
  outline.scopes.push_back({.kind = Scope::Kind::Block, .parent = scope, .name = {{{.text = std::to_string(number)}}}});
  return outline.scopes.size() - 1;
}

/// Databricks saves a notebook as a source file, and a cell in another language as comments in it.
void read_source_cells(Outline& outline, Span text, CellLanguage language, size_t scope) {
  const bool is_sql = language == CellLanguage::Sql;
  const std::string_view cell_mark = is_sql ? "-- COMMAND ----------" : "# COMMAND ----------";
  const std::string_view magic_mark = is_sql ? "-- MAGIC" : "# MAGIC";
  const std::string_view all = text.text();
  for (size_t begin = 0, number = 1; begin != std::string_view::npos; ++number) {
    const size_t end = find_line(all, cell_mark, begin + 1);
    const Span cell = text.part(begin, end);
    const size_t own =
        is_sql || (number == 1 && end == std::string_view::npos) ? scope : add_cell(outline, number, scope);
    FragmentBuilder builder;
    for (size_t at = find_line(cell.text(), magic_mark, 0); at != std::string_view::npos;
         at = find_line(cell.text(), magic_mark, at + 1)) {
      const size_t line_end = std::min(cell.text().find_first_of("\r\n", at), cell.text().size());
      builder.copy_locked(cell.part(at + magic_mark.size(), line_end + 1));
    }
    if (trim(builder.text()).starts_with('%')) read_cell(outline, outline.keep(builder.finish()), language, own);
    if (is_sql) {
      Finder(outline, cell, own).read_sql();
    } else {
      Finder(outline, cell, own).read_program(HostLanguage::Python);
    }
    begin = end;
  }
}

/// Reads Jupyter's JSON by its tokens, which keep their places, as a parser's values would not.
class JupyterReader {
 public:
  JupyterReader(Outline& outline, Span text) : outline_(outline), tokens_(host_tokens(text, HostLanguage::Python)) {}

  /// False if it has no list of cells, or if its brackets do not pair, so that lines may be missed.
  bool read() {
    if (std::ranges::count_if(tokens_, &HostToken::opens) != std::ranges::count_if(tokens_, &HostToken::closes))
      return false;
    for (size_t at = 0; at + 2 < tokens_.size(); ++at) {
      const HostToken& token = tokens_[at];
      if (token.opens()) path_.push_back(at > 1 && tokens_[at - 1].is(":") ? text_at(at - 2) : "");
      if (token.is("{") && path_.size() == 3 && path_[1] == "cells") cells_.emplace_back();
      if (token.closes() && !path_.empty()) path_.pop_back();
      if (token.kind == HostToken::Kind::String && !tokens_[at + 1].is(":") && path_.size() > 2) read_string(at);
    }
    for (size_t i = 0; i < cells_.size(); ++i) {
      if (!cells_[i].is_code || cells_[i].lines.empty()) continue;
      FragmentBuilder code({.closer = "\"", .backslashes = true, .single_line = true});
      for (const HostToken* line : cells_[i].lines) unquote(line->quoted(HostLanguage::JavaScript), code);
      read_cell(outline_, outline_.keep(code.finish()), cells_[i].language.value_or(usual_),
                add_cell(outline_, i + 1, 0));
    }
    return !cells_.empty();
  }

 private:
  struct Cell {
    bool is_code = false;
    std::optional<CellLanguage> language;
    std::vector<const HostToken*> lines;
  };

  std::string_view text_at(size_t at) const {
    return tokens_[at].kind == HostToken::Kind::String ? tokens_[at].quoted(HostLanguage::JavaScript).inside.text()
                                                       : "";
  }

  void read_string(size_t at) {
    const std::string_view key = at > 1 && tokens_[at - 1].is(":") ? text_at(at - 2) : path_.back();
    const CellLanguage named = equals_ignoring_case(text_at(at), "sql") ? CellLanguage::Sql : CellLanguage::Python;
    // A SQL notebook may name a Python kernel as well.
    const bool names_language = key == "language" || (key == "name" && path_.back() == "language_info");
    if (path_[1] == "metadata" && path_.size() == 3 && names_language && named == CellLanguage::Sql) usual_ = named;
    if (path_[1] != "cells" || cells_.empty()) return;
    if (key == "cell_type") cells_.back().is_code = text_at(at) == "code";
    if (key == "source" && (path_.size() == 3 || (path_.size() == 4 && path_[3] == "source")))
      cells_.back().lines.push_back(&tokens_[at]);
    if (is_listed("language languageId", key) && path_.size() > 3 && path_[3] == "metadata")
      cells_.back().language = named;
  }

  Outline& outline_;
  std::vector<HostToken> tokens_;
  /// The key of each open bracket.
  std::vector<std::string_view> path_;
  std::vector<Cell> cells_;
  CellLanguage usual_ = CellLanguage::Python;
};

}  // namespace

void read_cells(Outline& outline, Span text, size_t scope) {
  read_source_cells(outline, text, CellLanguage::Sql, scope);
}

bool is_host_file(std::string_view path) {
  const std::string extension = to_lower(path.substr(std::min(path.rfind('.'), path.size())));
  return extension == ".py" || extension == ".ipynb";
}

Outline outline_of_file(Span text, std::string_view path, Dialect dialect) {
  if (!is_host_file(path)) return outline(text, dialect);
  Outline result{.dialect = dialect, .scopes = {Scope()}};
  if (to_lower(path).ends_with(".py")) {
    read_source_cells(result, text, CellLanguage::Python, 0);
  } else if (!JupyterReader(result, text).read()) {
    throw InputError(std::string(path) + ": it is damaged or has no cells, so this is no Jupyter notebook of format 4");
  }
  return result;
}

}  // namespace mergelint::syntax
