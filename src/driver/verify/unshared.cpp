#include "driver/verify/unshared.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dialect/word_list.hpp"
#include "driver/verify/bound_pair.hpp"
#include "plan/walk.hpp"
#include "script/ddl_statement.hpp"
#include "syntax/ast/statement.hpp"
#include "syntax/outline/effects.hpp"
#include "syntax/outline/merge_text.hpp"
#include "text/ascii.hpp"
#include "text/source_file.hpp"
#include "text/split.hpp"
#include "verify/compare/blind_spots.hpp"

namespace mergelint::driver {
namespace {

using Kind = syntax::StatementKind;
using verify::Doubt;

/// What a routine's header says after its name.
Span after_name(const syntax::FoundStatement& found) {
  const Span name = found.objects.empty() ? Span() : found.objects.front().span;
  return name && found.span.contains(name) ? Span{found.span.fragment, name.end, found.span.end} : found.span;
}

Doubt only_one_has(Span span) { return verify::doubt_at(span, "only one script has {}, which is not run"); }

bool same_unparsed(const ast::Statement& a, const ast::Statement& b) {
  return std::ranges::equal(a.unparsed, b.unparsed, {}, &ast::Unparsed::words, &ast::Unparsed::words);
}

bool same_foreign_keys(const ast::CreateTable& a, const ast::CreateTable& b, Dialect dialect) {
  const auto spans_of = [](const ast::CreateTable& table) {
    std::vector<Span> spans;
    for (const ast::Constraint& each : table.constraints) {
      if (each.kind == ast::Constraint::Kind::ForeignKey) spans.push_back(each.span);
    }
    return spans;
  };
  return std::ranges::equal(spans_of(a), spans_of(b), [&](Span x, Span y) { return same_text(x, y, dialect); });
}

/// The statements of one script whose effect the executor does not fully model, such as DDL.
class OtherStatements {
 public:
  OtherStatements(const BoundPair& pair, size_t side, const Roles& roles)
      : pair_(pair),
        document_(pair.document(side)),
        script_(document_.script()),
        program_(pair.program(side)),
        roles_(roles),
        timeline_(script_, document_.library()) {
    for (size_t index = 0; index < script_.statements().size(); ++index) {
      const Kind kind = at(index).kind;
      const bool is_run =
          index >= roles.setup_end && (kind <= Kind::Truncate || kind == Kind::Transaction || kind == Kind::Set);
      if (!is_run && !syntax::is_idle(at(index), script_.dialect())) own_.push_back(index);
    }
  }

  /// Removes the statements that both scripts have in the same order.
  void drop_shared(OtherStatements& other) {
    size_t next = 0;
    std::erase_if(own_, [&](size_t index) {
      const auto twin = std::ranges::find_if(
          other.own_, [&](size_t theirs) { return theirs >= next && is_twin(index, other, theirs); });
      if (twin == other.own_.end()) return false;
      next = *twin;
      other.own_.erase(twin);
      return true;
    });
  }

  std::optional<Doubt> first_that_matters(const OtherStatements& other) const {
    for (const size_t index : own_) {
      if (!is_excused(index, other)) return only_one_has(at(index).span);
    }
    const bool has_more_queries = count_compared(Kind::Query) > other.count_compared(Kind::Query);
    for (const size_t index : roles_.compared) {
      if ((has_more_queries && at(index).kind == Kind::Query) || sets_what_other_reads(index, other))
        return only_one_has(at(index).span);
    }
    return use_after_drop(other);
  }

  /// Its transaction statements, with the writes and permanent DDL among or after them. Empty if there is no such DDL.
  std::vector<Span> transacted_ddl() const {
    std::vector<Span> spans;
    bool has_ddl = false;
    for (size_t index = 0; index < script_.statements().size(); ++index) {
      const syntax::FoundStatement& found = at(index);
      const bool is_ddl = script::is_ddl(found.kind) && !spans.empty() && !is_scratch(found.objects.front());
      if (found.kind == Kind::Transaction || is_ddl) spans.push_back(is_ddl ? shared_part(index) : found.span);
      if (found.kind <= Kind::Truncate && !spans.empty()) spans.push_back(found.keyword);
      has_ddl = has_ddl || is_ddl;
    }
    return has_ddl ? spans : std::vector<Span>();
  }

  /// Whether the set-up ends inside a transaction that has already done some work.
  bool leaves_work_open() const {
    for (size_t index = roles_.setup_end; index-- > 0;) {
      if (const auto* control = script_.try_parse_as<ast::Transaction>(index))
        return control->kind == ast::Transaction::Kind::Begin && index + 1 < roles_.setup_end;
    }
    return false;
  }

 private:
  const syntax::FoundStatement& at(size_t index) const { return script_.statements()[index]; }

  ptrdiff_t count_compared(Kind kind) const {
    return std::ranges::count(roles_.compared, kind, [&](size_t index) { return at(index).kind; });
  }

  bool has(bool (*is_wanted)(Kind)) const {
    return std::ranges::any_of(script_.statements(), is_wanted, &syntax::FoundStatement::kind);
  }

  bool names(std::string_view name) const {
    return std::ranges::any_of(script_.statements(),
                               [&](const auto& found) { return syntax::mentions(found.span, name); });
  }

  /// The statements that create, alter or drop the object.
  std::vector<size_t> ddl_of(const ast::QualifiedName& name) const {
    std::vector<size_t> found;
    for (const size_t index : script_.statements_naming(name.last().key)) {
      if (script::is_ddl(at(index).kind)) found.push_back(index);
    }
    return found;
  }

  /// Ranks where the statement stands: before the compared writes, among them, or after them.
  int stage_of(size_t index) const {
    const auto writes = [&](size_t other) { return at(other).kind <= Kind::Truncate; };
    const auto later = std::ranges::lower_bound(roles_.compared, index);
    if (std::none_of(roles_.compared.begin(), later, writes)) return 0;
    return std::any_of(later, roles_.compared.end(), writes) ? 1 : 2;
  }

  /// The text that both scripts must share: all but a routine's name, or the query of a CREATE TABLE ... AS.
  Span shared_part(size_t index) const {
    const syntax::FoundStatement& found = at(index);
    if (found.kind == Kind::Routine && syntax::is_procedure_or_task(found, script_.dialect())) return after_name(found);
    const auto* table = index >= roles_.setup_end ? script_.try_parse_as<ast::CreateTable>(index) : nullptr;
    const bool is_filled = table != nullptr && table->query && !table->with_no_data && !table->mode.if_not_exists &&
                           found.span.contains(table->query->span);
    return is_filled ? Span{found.span.fragment, found.span.begin, table->query->span.begin} : found.span;
  }

  bool is_twin(size_t index, const OtherStatements& other, size_t theirs) const {
    return at(index).kind == other.at(theirs).kind && stage_of(index) == other.stage_of(theirs) &&
           same_text(shared_part(index), other.shared_part(theirs), script_.dialect());
  }

  /// Finds a use of a dropped table. The executor would read it as empty, but the engine fails.
  std::optional<Doubt> use_after_drop(const OtherStatements& other) const {
    const auto is_alike = [&](const syntax::FoundStatement& a, const syntax::FoundStatement& b) {
      return a.span.text() == b.span.text();
    };
    if (std::ranges::equal(script_.statements(), other.script_.statements(), is_alike)) return std::nullopt;
    std::vector<std::string> dropped;
    for (const syntax::FoundStatement& found : script_.statements()) {
      for (const ast::QualifiedName& name : found.objects) {
        if (found.kind == Kind::Drop) dropped.push_back(name.last().text);
        if (found.kind > Kind::Truncate && found.kind != Kind::Drop)
          std::erase_if(dropped, [&](const std::string& each) { return equals_ignoring_case(each, name.last().text); });
      }
      const auto used = std::ranges::find_if(dropped, [&](const std::string& name) {
        return found.kind <= Kind::Truncate && syntax::mentions(found.span, name);
      });
      if (used != dropped.end()) return Doubt{fmt::format("{} is used after it is dropped", *used), found.span};
    }
    return std::nullopt;
  }

  /// Whether the program reads a variable that no statement of the script sets.
  bool reads_unset(const std::string& name) const {
    const auto sets_it = [&](const auto& found) {
      return found.kind == Kind::Set && syntax::mentions(found.span, name);
    };
    const auto is_it = [&](const plan::Parameter& parameter) { return parameter.name == name; };
    const auto reads_it = [&](const plan::Statement* each) { return plan::has_node<plan::Parameter>(*each, is_it); };
    return std::ranges::none_of(script_.statements(), sets_it) && std::ranges::any_of(program_.statements(), reads_it);
  }

  bool sets_what_other_reads(size_t index, const OtherStatements& other) const {
    const auto* set = script_.try_parse_as<ast::Set>(index);
    const auto is_missed = [&](const ast::Set::Item& item) { return other.reads_unset(item.name); };
    return set != nullptr && !set->session_parameter && std::ranges::any_of(set->items, is_missed);
  }

  /// Whether the program reads the view whose name is defined there.
  bool is_read(Span name) const {
    bool is_named = false;
    for (const plan::Statement* statement : program_.statements()) {
      // What is not modelled may read it in a way that no plan shows.
      if (!statement->problems.empty()) return false;
      is_named = is_named || std::ranges::count(statement->named, name, &catalog::Table::origin) > 0;
    }
    return is_named;
  }

  /// Whether the table is created once, for a step of the load, and does not outlast the script.
  bool is_scratch(const ast::QualifiedName& name) const {
    const std::vector<size_t> ddl = ddl_of(name);
    const auto is_creation = [&](size_t index) { return at(index).kind == Kind::CreateTable; };
    const auto made = std::ranges::find_if(ddl, is_creation);
    if (made == ddl.end() || *made < roles_.setup_end) return false;
    const auto is_drop = [&](size_t index) {
      const auto* drop = script_.try_parse_as<ast::Drop>(index);
      return drop != nullptr && drop->kind == ast::Drop::Kind::Table && drop->names.size() == 1;
    };
    const auto tidies = [&](size_t index) { return is_drop(index) && at(index).conditional; };
    const bool is_dropped = ddl.end() - made == 2 && is_drop(ddl.back());
    const bool ends = is_dropped || (made + 1 == ddl.end() && script::is_temporary({&script_, *made}));
    return ends && std::all_of(ddl.begin(), made, tidies) && !timeline_.catalog_before(0)->find(name)->defined;
  }

  /// Whether the statement is set-up that creates an object which the other script assumes to exist.
  bool is_taken_for_granted(size_t index, const OtherStatements& other) const {
    const ast::QualifiedName& name = at(index).objects.front();
    const std::vector<size_t> ddl = ddl_of(name);
    const auto is_creation = [&](size_t each) { return each < roles_.setup_end && script::creates(at(each).kind); };
    if (index >= roles_.setup_end || !other.ddl_of(name).empty() || std::ranges::none_of(ddl, is_creation))
      return false;
    const catalog::TablePtr known = timeline_.catalog_before(0)->find(name);
    const bool exists = known->defined && known->origin && known->origin.place().file != &other.document_.file();
    const bool replaces = at(index).kind == Kind::Drop || syntax::mentions(at(index).span, "replace") ||
                          equals_ignoring_case(at(index).keyword.text(), "alter");
    if (other.has(script::is_ddl)) return !replaces && other.names(name.last().text);
    // One script may begin with a whole schema, including tables that neither side reads.
    const auto is_needed = [&](const syntax::FoundStatement& found) {
      return script::creates(found.kind) && !found.objects.empty() && other.names(found.objects.front().last().text);
    };
    return !(replaces && exists) && std::ranges::any_of(script_.statements(), is_needed);
  }

  /// Whether each script creates the object once, and the comparison covers all in which the two definitions differ.
  bool is_defined_alike(size_t index, const OtherStatements& other) const {
    const ast::QualifiedName& name = at(index).objects.front();
    const std::vector<size_t> theirs = other.ddl_of(name);
    if (theirs.size() != 1 || ddl_of(name).size() != 1 || other.at(theirs[0]).kind != at(index).kind) return false;
    if (index >= roles_.setup_end && at(index).kind != Kind::CreateView) return false;
    if (is_twin(index, other, theirs[0])) return true;
    const ast::Statement* a = script_.try_parse(index);
    const ast::Statement* b = other.script_.try_parse(theirs[0]);
    if (a == nullptr || b == nullptr || !same_unparsed(*a, *b) ||
        at(index).conditional != other.at(theirs[0]).conditional)
      return false;
    if (const auto* view = a->as<ast::CreateView>()) return is_read(view->name.span);
    const auto* table = a->as<ast::CreateTable>();
    const auto* twin = b->as<ast::CreateTable>();
    const auto is_it = [&](const std::array<catalog::TablePtr, 2>& both) {
      return both[0]->origin == name.span || both[1]->origin == name.span;
    };
    const auto is_plain = [](const ast::CreateTable* each) {
      return each != nullptr && !each->query && each->like.empty() && each->clone.empty();
    };
    return is_plain(table) && is_plain(twin) && same_foreign_keys(*table, *twin, script_.dialect()) &&
           theirs[0] < other.roles_.setup_end && table->mode.or_replace == twin->mode.or_replace &&
           std::ranges::any_of(pair_.tables_defined_twice(), is_it);
  }

  bool is_excused(size_t index, const OtherStatements& other) const {
    const syntax::FoundStatement& found = at(index);
    // A procedure or task may be compared with a plain script of its statements.
    if (found.kind == Kind::Routine) {
      return syntax::is_procedure_or_task(found, script_.dialect()) &&
             !other.has([](Kind kind) { return kind == Kind::Routine; });
    }
    if (found.objects.empty()) return false;
    const ast::QualifiedName& name = found.objects.front();
    if (is_taken_for_granted(index, other)) return true;
    if (!script::is_ddl(found.kind)) return false;
    const bool is_own_view = found.kind == Kind::CreateView && is_read(name.span) && !other.names(name.last().text);
    return is_own_view || is_scratch(name) || is_defined_alike(index, other);
  }

  const BoundPair& pair_;
  const project::Document& document_;
  const script::Script& script_;
  const verify::Program& program_;
  const Roles& roles_;
  script::Timeline timeline_;
  std::vector<size_t> own_;
};

bool end_transactions_alike(const verify::Program& a, const verify::Program& b) {
  const auto controls = [](const verify::Program& program) {
    std::vector<verify::Program::Step::Kind> kinds;
    for (const verify::Program::Step& step : program.steps) {
      if (step.kind >= verify::Program::Step::Kind::Begin) kinds.push_back(step.kind);
    }
    return kinds;
  };
  return a.forgets_commit == b.forgets_commit && controls(a) == controls(b);
}

/// Finds a client command of one script only, such as `\connect`, `:setvar` or `GO 2`. Output settings do not count.
std::optional<Doubt> unshared_client_command(const script::Script& before, const script::Script& after) {
  const auto telling = [](const script::Script& script) {
    std::vector<Span> commands = script.outline().client_commands;
    std::erase_if(commands, [](Span command) {
      const std::string word = to_lower(split(command.text(), " \t\r\n").at(0));
      return word.starts_with('#') || is_listed("prompt rem remark spool \\echo \\timing \\pset \\x !print", word);
    });
    return commands;
  };
  const std::vector<Span> ours = telling(before);
  const std::vector<Span> theirs = telling(after);
  const auto [a, b] = std::ranges::mismatch(ours, theirs, {}, &Span::text, &Span::text);
  if (a == ours.end() && b == theirs.end()) return std::nullopt;
  return only_one_has(b != theirs.end() ? *b : *a);
}

}  // namespace

std::optional<Doubt> unshared_statement(const BoundPair& pair, const std::array<Roles, 2>& roles) {
  OtherStatements before(pair, 0, roles[0]);
  OtherStatements after(pair, 1, roles[1]);
  if ((before.leaves_work_open() || after.leaves_work_open()) &&
      !end_transactions_alike(pair.program(0), pair.program(1))) {
    return Doubt{"the scripts end a transaction differently, and its first statements were taken for set-up"};
  }
  const auto same = [&](Span a, Span b) { return same_text(a, b, pair.document(0).script().dialect()); };
  if (!std::ranges::equal(before.transacted_ddl(), after.transacted_ddl(), same)) {
    return Doubt{"the scripts' transactions differ, and what they do to DDL is not modelled"};
  }
  before.drop_shared(after);
  std::optional<Doubt> doubt = after.first_that_matters(before);
  if (!doubt) doubt = before.first_that_matters(after);
  return doubt ? doubt : unshared_client_command(pair.document(0).script(), pair.document(1).script());
}

}  // namespace mergelint::driver
