#include "transpile/extraction.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "syntax/outline/merge_text.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"

namespace mergelint::transpile {
namespace {

using ScopeKind = syntax::Scope::Kind;

template <class Test>
const syntax::Scope* scope_around(const script::Script& script, size_t index, Test test) {
  const std::vector<syntax::Scope>& scopes = script.outline().scopes;
  for (size_t at = script.statements()[index].scope; at != 0; at = scopes[at].parent) {
    if (test(scopes[at])) return &scopes[at];
  }
  return nullptr;
}

}  // namespace

bool is_procedural(const syntax::FoundStatement& found, Dialect dialect) {
  using Kind = syntax::StatementKind;
  syntax::Scanner words(found.span, dialect);
  if (words.next().spells("alter") && words.next().spells("task")) return true;
  return found.scope != 0 || found.kind == Kind::Routine || found.kind == Kind::ExecuteTask || found.kind == Kind::Call;
}

std::vector<bool> loads_in_code(const script::Script& script) {
  using Kind = syntax::StatementKind;
  const std::vector<syntax::FoundStatement>& statements = script.statements();
  std::vector<bool> taken(statements.size());
  // For each routine, the text of its later statements that are taken. Any name in it may be a table's.
  std::map<size_t, std::string> later;
  for (size_t index = statements.size(); index-- > 0;) {
    const syntax::FoundStatement& found = statements[index];
    if (found.scope == 0 || scope_around(script, index, std::mem_fn(&syntax::Scope::handler)) != nullptr) continue;
    std::string& text = later[script.routine_of(index)];
    const auto is_read = [&](const ast::QualifiedName& name) {
      return !name.empty() && syntax::find_word(text, to_lower(name.last().text)) != std::string_view::npos;
    };
    const bool writes = found.kind <= Kind::Drop || found.kind == Kind::Load;
    taken[index] = found.kind == Kind::Merge || (found.kind == Kind::Use && !text.empty()) ||
                   (writes && std::ranges::any_of(found.objects, is_read));
    if (taken[index] && found.kind != Kind::Use) text += to_lower(found.span.text()) + '\n';
  }
  return taken;
}

const syntax::Scope* controlling_scope(const script::Script& script, size_t index) {
  return scope_around(script, index, [](const syntax::Scope& scope) {
    return scope.kind == ScopeKind::Branch || scope.kind == ScopeKind::Loop;
  });
}

}  // namespace mergelint::transpile
