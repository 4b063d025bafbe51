#include "dialect/lexicon.hpp"

#include "dialect/dialect_table.hpp"

namespace mergelint {
namespace {

using namespace dialect_set;
using NameCase = Lexicon::NameCase;
using DollarQuotes = Lexicon::DollarQuotes;

constexpr DialectTable<Lexicon> lexicon_table{
    {snowflake,
     {.name_case = NameCase::Upper,
      .unicode_names = false,
      .backslash_escapes = true,
      .escapes = {"bfnrtxu"},
      .dollar_quotes = DollarQuotes::Plain,
      .brace_literals = true,
      .slash_comments = true,
      .stages = true,
      .ampersand_variables = true,
      .declare_sections = true}},
    {trino, {.dollar_in_names = false, .unicode_names = false, .dollar_quotes = DollarQuotes::Plain}},
    {databricks,
     {.name_quote = '`',
      .dollar_in_names = false,
      .unicode_names = false,
      .digit_first_names = true,
      .number_suffixes = true,
      .backslash_escapes = true,
      .escapes = {.letters = "bnrtZuU", .kept = "%_"},
      .dollar_quotes = DollarQuotes::Plain,
      .raw_strings = true,
      .nested_comments = true}},
    {bigquery,
     {.name_quote = '`',
      .quoted_paths = true,
      .dollar_in_names = false,
      .unicode_names = false,
      .digit_first_names = true,
      .backslash_escapes = true,
      .escapes = {"abfnrtvxXuU"},
      .doubled_quotes = false,
      .triple_quotes = true,
      .raw_strings = true,
      .hash_comments = true}},
    {postgres,
     {.name_case = NameCase::Lower,
      .dollar_quotes = DollarQuotes::Tagged,
      .escape_strings = true,
      .array_strings = true,
      .nested_comments = true,
      .containment_operators = true,
      .declare_sections = true,
      .blocks_only_in_bodies = true}},
    {duckdb,
     {.escapes = {"bfnrtxuU"},
      .dollar_quotes = DollarQuotes::Tagged,
      .escape_strings = true,
      .brace_literals = true,
      .nested_comments = true,
      .containment_operators = true,
      .declare_sections = true,
      .blocks_only_in_bodies = true}},
    {tsql, {.name_quote = '[', .hash_in_names = true, .nested_comments = true, .optional_semicolons = true}},
    {oracle,
     {.name_case = NameCase::Upper,
      .hash_in_names = true,
      .underscore_first_names = false,
      .alternative_quotes = true,
      .ampersand_variables = true,
      .pl_sql_blocks = true,
      .declare_sections = true,
      .guards_trail = true}},
    {redshift,
     {.hash_in_names = true,
      .backslash_escapes = true,
      .escapes = {"bfnrtxuU"},
      .dollar_quotes = DollarQuotes::Tagged,
      .escape_strings = true,
      .nested_comments = true,
      .declare_sections = true,
      .blocks_only_in_bodies = true}},
};

}  // namespace

const Lexicon& lexicon(Dialect dialect) { return lexicon_table[dialect]; }

}  // namespace mergelint
