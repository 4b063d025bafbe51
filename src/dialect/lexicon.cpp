#include "dialect/lexicon.hpp"

namespace mergelint {
namespace {

using NameCase = Lexicon::NameCase;
using DollarQuotes = Lexicon::DollarQuotes;

constexpr Lexicon snowflake{.name_case = NameCase::Upper,
                            .unicode_names = false,
                            .backslash_escapes = true,
                            .dollar_quotes = DollarQuotes::Plain,
                            .brace_literals = true,
                            .slash_comments = true,
                            .stages = true,
                            .ampersand_variables = true,
                            .declare_sections = true};

constexpr Lexicon trino{.dollar_in_names = false, .unicode_names = false, .dollar_quotes = DollarQuotes::Plain};

constexpr Lexicon databricks{.name_quote = '`',
                             .dollar_in_names = false,
                             .unicode_names = false,
                             .digit_first_names = true,
                             .number_suffixes = true,
                             .backslash_escapes = true,
                             .dollar_quotes = DollarQuotes::Plain,
                             .raw_strings = true,
                             .nested_comments = true};

constexpr Lexicon bigquery{.name_quote = '`',
                           .quoted_paths = true,
                           .dollar_in_names = false,
                           .unicode_names = false,
                           .digit_first_names = true,
                           .backslash_escapes = true,
                           .doubled_quotes = false,
                           .triple_quotes = true,
                           .raw_strings = true,
                           .hash_comments = true};

constexpr Lexicon postgres{.name_case = NameCase::Lower,
                           .dollar_quotes = DollarQuotes::Tagged,
                           .escape_strings = true,
                           .array_strings = true,
                           .nested_comments = true,
                           .containment_operators = true,
                           .declare_sections = true,
                           .blocks_only_in_bodies = true};

constexpr Lexicon duckdb{.dollar_quotes = DollarQuotes::Tagged,
                         .escape_strings = true,
                         .brace_literals = true,
                         .nested_comments = true,
                         .containment_operators = true,
                         .declare_sections = true,
                         .blocks_only_in_bodies = true};

constexpr Lexicon sql_server{
    .name_quote = '[', .hash_in_names = true, .nested_comments = true, .optional_semicolons = true};

constexpr Lexicon oracle{.name_case = NameCase::Upper,
                         .hash_in_names = true,
                         .underscore_first_names = false,
                         .alternative_quotes = true,
                         .ampersand_variables = true,
                         .pl_sql_blocks = true,
                         .declare_sections = true,
                         .guards_trail = true};

constexpr Lexicon redshift{.hash_in_names = true,
                           .backslash_escapes = true,
                           .dollar_quotes = DollarQuotes::Tagged,
                           .escape_strings = true,
                           .nested_comments = true,
                           .declare_sections = true,
                           .blocks_only_in_bodies = true};

}  // namespace

const Lexicon& lexicon(Dialect dialect) {
  switch (dialect) {
    case Dialect::Snowflake: return snowflake;
    case Dialect::Trino:
    case Dialect::Lance: return trino;
    case Dialect::Databricks: return databricks;
    case Dialect::BigQuery: return bigquery;
    case Dialect::Postgres: return postgres;
    case Dialect::DuckDb: return duckdb;
    case Dialect::SqlServer: return sql_server;
    case Dialect::Oracle: return oracle;
    case Dialect::Redshift: return redshift;
  }
  return snowflake;
}

}  // namespace mergelint
