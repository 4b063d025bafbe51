#pragma once

#include "script/library.hpp"

namespace mergelint::script {

/// Takes away the keys that a statement undoes without naming the table as its object: DROP INDEX, ALTER INDEX, and
/// CREATE TABLE ... INHERITS, whose rows the parent shows and does not check. `index` is the reader's place in
/// `script`.
void remove_lapsed_keys(catalog::Table& table, std::string_view table_name, const Script& script, size_t index,
                        const Library& library);

}  // namespace mergelint::script
