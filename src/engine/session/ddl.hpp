#pragma once

#include "catalog/declaration.hpp"
#include "engine/session/state.hpp"
#include "syntax/ast/statement.hpp"

/// What DDL does to objects and their rows. Each throws SqlError if it fails, and may then leave the state half
/// changed.
namespace mergelint::engine {

/// A `cluster` declaration for the table orders its rows as a cluster key would.
Executed execute(SessionState& state, const ast::CreateTable& create,
                 std::span<const catalog::Declaration> declarations);
Executed select_into(SessionState& state, const plan::Statement& query, const ast::QualifiedName& name);
Executed execute(SessionState& state, const ast::CreateView& create);
Executed execute(SessionState& state, const ast::CreateStream& create);
Executed execute(SessionState& state, const ast::CreateSequence& create);
Executed execute(SessionState& state, const ast::AlterTable& alter);
Executed execute(SessionState& state, const ast::Drop& drop);
Executed execute(SessionState& state, const ast::Truncate& truncate);

}  // namespace mergelint::engine
