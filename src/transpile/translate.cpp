// Walks a script, and puts its translation together.

#include "transpile/translate.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include "dialect/definition.hpp"
#include "plan/merge_validity.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "text/fragment.hpp"
#include "text/one_line.hpp"
#include "text/source_file.hpp"
#include "transpile/extraction.hpp"
#include "transpile/statements.hpp"

namespace mergelint::transpile {
namespace {

using syntax::StatementKind;

constexpr size_t always_allowed = size_t{1} << 20U;
constexpr size_t most_growth = 20;

bool has_refusal(const std::vector<Remark>& remarks) {
  return std::ranges::count(remarks, Remark::Level::Refusal, &Remark::level) > 0;
}

/// Up to the end of its semicolon, and of a comment on that line.
uint32_t end_of(const syntax::FoundStatement& found, Dialect dialect) {
  const Fragment& text = *found.span.fragment;
  syntax::Scanner scanner({&text, found.span.end, text.whole().end}, dialect);
  uint32_t end = found.span.end;
  for (syntax::Token token = scanner.next();; token = scanner.next()) {
    const bool is_on_line =
        text.text().substr(end, token.span.begin - end).find_first_of("\r\n") == std::string_view::npos;
    const bool is_comment = token.kind == syntax::TokenKind::Comment;
    if (token.span.text() != ";" && !(is_comment && is_on_line)) return end;
    end = token.span.begin + static_cast<uint32_t>(trim(token.span.text()).size());
  }
}

/// Nowhere for a script with nothing in it.
Span whole_text(const script::Script& script) {
  const std::vector<Span>& comments = script.outline().comments;
  const Span part = !script.statements().empty() ? script.statements().front().span
                    : !comments.empty()          ? comments.front()
                                                 : Span{};
  const SourceFile* file = part ? part.place().file : nullptr;
  return file != nullptr ? file->whole() : part ? part.fragment->whole() : Span{};
}

class ScriptWriter {
 public:
  ScriptWriter(const script::Timeline& timeline, const Options& options, bool relaxes_keys)
      : job_(timeline, options), script_(timeline.script()), found_(script_.statements()) {
    job_.relaxes_keys = relaxes_keys;
  }

  Translation write() {
    if (const std::optional<size_t> only = job_.options.only) {
      add_alone(*only);
    } else if (job_.from == job_.to) {
      mend_in_place();
    } else {
      add_all();
    }
    if (!has_refusal(job_.remarks) && !job_.options.only && !has_loads_in_code_ && !job_.has_changed_rows &&
        job_.options.cases > 0 && job_.from != job_.to) {
      script_check_ = check_script(job_, result_.sql);
      if (script_check_.refusal) job_.remarks.push_back(*script_check_.refusal);
    }
    return finish();
  }

  /// The script's own rows break a key that only the new engine would enforce.
  bool needs_relaxed_keys() const { return script_check_.breaks_constraint && job_.has_enforced_new_key; }

 private:
  /// An error that has no place in the original is put at its statement.
  void add_refusal(const SqlError& error, size_t index) {
    const bool is_original = error.span && std::ranges::none_of(job_.drafts, [&](const auto& draft) {
                               return draft.get() == error.span.fragment->file();
                             });
    const auto* refusal = dynamic_cast<const Refusal*>(&error);
    job_.remarks.push_back({Remark::Level::Refusal, error.what(), is_original ? error.span : found_[index].keyword,
                            std::string(refusal != nullptr ? refusal->help : "")});
  }

  void refuse_code(std::string reason, Span span) {
    job_.remarks.push_back({Remark::Level::Refusal, std::move(reason), span, std::string(help::pick_statement)});
  }

  void add_piece(Piece piece, bool stands_apart) {
    if (piece.sql.empty()) return;
    const bool is_long = piece.sql.find('\n') != std::string::npos;
    if (!result_.sql.empty() && (stands_apart || is_long || last_was_long_)) result_.sql += '\n';
    last_was_long_ = is_long;
    if (piece.index < found_.size())
      job_.origins[static_cast<uint32_t>(result_.sql.size())] = found_[piece.index].keyword;
    result_.sql += piece.sql + '\n';
    result_.pieces.push_back(std::move(piece));
  }

  /// With semicolons, and a blank line between the statements if one takes several lines.
  std::vector<syntax::PrintedLine> lines_of(const Statements& statements) const {
    const auto anchor_of = [&](Span original) { return job_.comments->anchor_of(original); };
    std::vector<std::vector<syntax::PrintedLine>> printed;
    for (const ast::Statement& statement : statements)
      printed.push_back(
          within_length(job_, [&] { return syntax::print_lines(statement, job_.to, anchor_of, job_.most_bytes); }));
    const bool is_long = std::ranges::any_of(printed, [](const auto& each) { return each.size() > 1; });
    const std::string separator(definition_syntax(job_.to).batch_separator);
    std::vector<syntax::PrintedLine> lines;
    for (size_t i = 0; i < statements.size(); ++i) {
      const bool is_own_batch = !separator.empty() && statements[i].as<ast::CreateView>() != nullptr;
      if (i > 0 && is_long) lines.emplace_back();
      if (is_own_batch) lines.push_back({separator});
      std::ranges::move(printed[i], std::back_inserter(lines));
      lines.back().text += ';';
      if (is_own_batch) lines.push_back({separator});
    }
    return lines;
  }

  /// `stretch` also holds its comments. Nullopt if it is refused.
  std::optional<Piece> piece_of(size_t index, Span stretch) {
    job_.index = index;
    try {
      job_.most_bytes = always_allowed + most_growth * found_[index].span.text().size();
      job_.comments.emplace(stretch, job_.from, job_.to);
      Statements statements = job_.options.only ? Statements{} : keep_transactions(job_);
      const Draft draft = write_statement(job_);
      statements.insert(statements.end(), draft.statements.begin(), draft.statements.end());
      for (const std::string& database : job_.tables.folded_databases()) {
        job_.differ(Difference::Session, found_[index].keyword,
                    "{0} cannot reach the database {1} from here, so the caller must provide each of its "
                    "schemas as {1}_SCHEMA",
                    job_.to, database);
      }
      if (draft.check && !draft.check->same)
        job_.differ(Difference::Unverified, found_[index].keyword, "not verified: {}", draft.check->reason);
      return Piece{index, job_.comments->place(lines_of(statements)), draft.check};
    } catch (const SqlError& error) {
      add_refusal(error, index);
      return std::nullopt;
    }
  }

  void add_statement(size_t index, Span stretch) {
    const std::string_view gap = stretch.text().substr(0, stretch.text().find_first_not_of(" \t\r\n"));
    if (std::optional<Piece> piece = piece_of(index, stretch))
      add_piece(std::move(*piece), std::ranges::count(gap, '\n') > 1);
  }

  Span own_stretch(size_t index) const {
    return {found_[index].span.fragment, found_[index].span.begin, end_of(found_[index], job_.from)};
  }

  bool is_valid_as_it_is(size_t index) const {
    const syntax::FoundStatement& found = found_[index];
    if (job_.from != job_.to || job_.options.rewrites || found.derived || found.one_of_several()) return false;
    if (found.kind != StatementKind::Merge) return found.unreadable.empty();
    return script_.try_parse(index) != nullptr && plan::merge_faults(job_.timeline.bind(index)).empty();
  }

  void add_alone(size_t index) {
    if (!is_valid_as_it_is(index)) return add_statement(index, own_stretch(index));
    result_.sql = fmt::format("{};\n", found_[index].span.text());
  }

  /// The first token between two statements, such as the IF around one; nowhere if there is none.
  Span code_in(Span gap) const {
    for (const syntax::Token& token : syntax::scan(gap, job_.from)) {
      const std::string_view text = token.span.text();
      if (!text.empty() && text != ";" && text != "/" &&
          !equals_ignoring_case(text, definition_syntax(job_.from).batch_separator))
        return token.span;
    }
    return {};
  }

  /// Procedural code is left behind where a load is taken out of it. Elsewhere nothing would be left of its work.
  void pass_over(Span code, Span keyword) {
    // It may set any of them.
    job_.variables.clear();
    const bool was_in_code = std::exchange(is_in_code_, true);
    if (!has_loads_in_code_) {
      constexpr const char* reason = "procedural code, templates and a client's commands are not translated: ";
      if (!was_in_code) refuse_code(reason + kind_of(code, job_.from), keyword);
      return;
    }
    left_behind_.push_back(keyword);
    constexpr size_t shown_characters = 70;
    const std::string comment =
        fmt::format("Left behind, line {}: {}", keyword.place().line, on_one_line(code.text(), shown_characters));
    add_piece({found_.size(), as_comment(comment)}, false);
  }

  void take_out(size_t index) {
    job_.variables.clear();
    is_in_code_ = true;
    if (const syntax::Scope* scope = controlling_scope(script_, index)) {
      const std::string_view kind = scope->kind == syntax::Scope::Kind::Loop ? "loop" : "branch";
      const Span keyword = found_[index].keyword;
      job_.differ(Difference::ControlFlow, keyword,
                  "the {} on line {} is taken out of its {}, and runs once whatever the condition",
                  to_upper(keyword.text()), keyword.place().line, kind);
      add_piece({found_.size(), as_comment(fmt::format("The next statement stood in a {}.", kind))}, true);
    }
    add_statement(index, own_stretch(index));
  }

  void report_left_behind(Span load) {
    constexpr size_t most_listed = 8;
    std::vector<std::string> parts;
    for (const Span keyword : std::span(left_behind_).first(std::min(left_behind_.size(), most_listed)))
      parts.push_back(fmt::format("{} on line {}", to_upper(on_one_line(keyword.text(), 20)), keyword.place().line));
    if (left_behind_.size() > most_listed) parts.push_back(fmt::format("{} more", left_behind_.size() - most_listed));
    job_.differ(Difference::ProceduralCode,
                {load, "comments mark what is left behind; the caller must schedule the loads and do the rest"},
                "the loads are taken out of the code around them, which is left behind{}{}", parts.empty() ? "" : ": ",
                fmt::join(parts, ", "));
  }

  void add_all() {
    const Span whole = whole_text(script_);
    if (!whole) return;
    const std::vector<bool> taken = loads_in_code(script_);
    const auto first_taken = static_cast<size_t>(std::ranges::find(taken, true) - taken.begin());
    has_loads_in_code_ = first_taken < taken.size();
    uint32_t done = whole.begin;
    // What lies between a body's statements is the body's own frame.
    const auto plain_gap = [&](uint32_t end) {
      const Span gap{whole.fragment, std::min(done, end), end};
      const Span code = code_in(gap);
      if (code && !is_in_code_) pass_over({gap.fragment, code.begin, gap.end}, code);
      return code ? gap.finish() : gap;
    };
    for (size_t index = 0; index < found_.size(); ++index) {
      const syntax::FoundStatement& found = found_[index];
      if (taken[index]) {
        take_out(index);
      } else if (is_procedural(found, job_.from)) {
        if (found.scope == 0 && found.span.fragment == whole.fragment) {
          add_piece({found_.size(), Comments(plain_gap(found.span.begin), job_.from, job_.to).place({})}, true);
          done = std::max(done, end_of(found, job_.from));
        }
        pass_over(found.span, found.keyword);
      } else if (found.span.fragment != whole.fragment) {
        is_in_code_ = true;
        refuse_code("a template that has tags is translated only one statement at a time", found.keyword);
      } else {
        const uint32_t begin = plain_gap(found.span.begin).begin;
        done = end_of(found, job_.from);
        is_in_code_ = false;
        add_statement(index, {whole.fragment, begin, done});
      }
    }
    add_piece({found_.size(), Comments(plain_gap(whole.end), job_.from, job_.to).place({})}, true);
    if (has_loads_in_code_) report_left_behind(found_[first_taken].keyword);
  }

  /// For its own dialect, a script changes only where a MERGE has a form that the engine rejects.
  void mend_in_place() {
    const Span whole = whole_text(script_);
    if (!whole) return;
    uint32_t done = whole.begin;
    for (size_t index = 0; index < found_.size(); ++index) {
      const syntax::FoundStatement& found = found_[index];
      if (found.kind != StatementKind::Merge || !found.unreadable.empty() || found.templated) continue;
      try {
        const std::vector<plan::MergeFault> faults = plan::merge_faults(job_.timeline.bind(index));
        if (faults.empty()) continue;
        if (found.scope != 0) refuse(faults.front().span, "{}", faults.front().message);
      } catch (const SqlError& error) {
        add_refusal(error, index);
        continue;
      }
      const uint32_t end = end_of(found, job_.from);
      std::optional<Piece> piece = piece_of(index, {whole.fragment, found.span.begin, end});
      if (!piece) continue;
      result_.sql.append(Span{whole.fragment, std::exchange(done, end), found.span.begin}.text()).append(piece->sql);
      result_.pieces.push_back(std::move(*piece));
    }
    result_.sql += Span{whole.fragment, done, whole.end}.text();
  }

  Translation finish() {
    if (has_refusal(job_.remarks)) {
      result_ = {};
      std::erase_if(job_.remarks, [](const Remark& remark) { return remark.level != Remark::Level::Refusal; });
    }
    result_.remarks = job_.remarks;
    result_.unknown_functions = {job_.unknown_functions.begin(), job_.unknown_functions.end()};
    result_.same_on_own_rows = script_check_.agrees;
    result_.drafts = job_.drafts;
    return std::move(result_);
  }

  Job job_;
  const script::Script& script_;
  const std::vector<syntax::FoundStatement>& found_;
  Translation result_;
  ScriptCheck script_check_;
  bool last_was_long_ = false;
  bool has_loads_in_code_ = false;
  /// The last thing that was met is procedural code.
  bool is_in_code_ = false;
  /// The keyword of each such statement.
  std::vector<Span> left_behind_;
};

}  // namespace

bool Translation::refused() const { return has_refusal(remarks); }

bool Translation::is_accepted() const {
  return std::ranges::all_of(
      remarks, [](const Remark& remark) { return remark.level == Remark::Level::Note || remark.accepted; });
}

Translation translate(const script::Timeline& timeline, const Options& options) {
  ScriptWriter writer(timeline, options, false);
  Translation translation = writer.write();
  return writer.needs_relaxed_keys() ? ScriptWriter(timeline, options, true).write() : translation;
}

}  // namespace mergelint::transpile
