#pragma once

#include "catalog/declaration.hpp"
#include "engine/session/world.hpp"
#include "syntax/ast/statement.hpp"

/// What DDL does to objects and their rows. Each throws SqlError if it fails, and may then leave the world half
/// changed.
namespace mergelint::engine {

/// A declared order of rows is kept up as a cluster key is.
Executed execute(World& world, const ast::CreateTable& create, std::span<const catalog::Declaration> declarations);
Executed select_into(World& world, const plan::Statement& query, const ast::QualifiedName& name);
Executed execute(World& world, const ast::CreateView& create);
Executed execute(World& world, const ast::CreateStream& create);
Executed execute(World& world, const ast::CreateSequence& create);
Executed execute(World& world, const ast::AlterTable& alter);
Executed execute(World& world, const ast::Drop& drop);
Executed execute(World& world, const ast::Truncate& truncate);

}  // namespace mergelint::engine
