#include "dialect/phrasing.hpp"

#include "dialect/dialect_table.hpp"

namespace mergelint {
namespace {

using namespace dialect_set;

constexpr DialectTable<Phrasing> phrasing_table{
    {snowflake, {.arrow_lambdas = true, .set_is_variable = true}},
    {trino, {.arrow_lambdas = true, .any_typed_literal = true}},
    {databricks,
     {.arrow_lambdas = true,
      .looser_operators = {"+ - ||", "<< >>", "&", "^", "|"},
      .powers = "",
      .trims_second_argument = true,
      .reserves_nothing = true,
      .assigns_by_double_equals = true}},
    {bigquery,
     {.looser_operators = {"+ -", "<< >>", "&", "^", "|"},
      .products = "* / % ||",
      .powers = "",
      .set_is_variable = true,
      .numbered_fields = true}},
    {postgres,
     {.arrow_paths = true,
      .loose_prefixes = "~",
      .ranks_tests = true,
      .empty_select_lists = true,
      .any_typed_literal = true}},
    {duckdb,
     {.arrow_lambdas = true,
      .arrow_paths = true,
      .loose_prefixes = "~",
      .ranks_tests = true,
      .any_typed_literal = true}},
    {tsql,
     {.convert_is_cast = true,
      .loose_aliases = true,
      .looser_operators = {"+ - & ^ | << >> ||"},
      .powers = "",
      .loose_prefixes = "+ -",
      .static_methods = true}},
    {oracle, {.looser_operators = {"+ - ||"}, .intersect_first = false}},
    {redshift, {.convert_is_cast = true, .loose_prefixes = "~", .ranks_tests = true, .any_typed_literal = true}},
};

}  // namespace

const Phrasing& phrasing(Dialect dialect) { return phrasing_table[dialect]; }

}  // namespace mergelint
