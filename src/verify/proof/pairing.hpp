#pragma once

#include <array>
#include <memory>
#include <set>

#include "verify/proof/encoder.hpp"
#include "verify/witness/example.hpp"

/// Walks two plans side by side, and collects the ways in which they could differ. Filters, select lists and inner
/// joins act on one row at a time, so one symbolic row stands for all. Any other operator must be the same on both
/// sides and get the same rows; it then gives the same rows, whatever they are.
namespace mergelint::verify {

template <class Part>
using Both = std::array<Part, 2>;

/// Throws SqlError(Unsupported) unless the plans are alike in this respect.
void need_alike(bool are_alike);

template <class Parts, class Visit>
void for_each_pair(const Parts& a, const Parts& b, const Visit& visit) {
  need_alike(a.size() == b.size());
  for (size_t i = 0; i < a.size(); ++i) visit(a[i], b[i]);
}

/// The programs are the same if none of the `differences` can hold.
struct Claims {
  Nodes differences;
  /// If so, they also update, delete and insert the same rows, and name the same columns in doing so.
  bool write_alike = true;
  /// The expressions that were paired though their texts differ.
  std::vector<Both<Span>> edits;
  /// A symbolic row of a table, for making a case of a solution.
  struct Row {
    std::string table_id;
    std::vector<Term> cells;
    /// Variables that are true where an outer join did without it.
    Nodes absent;
    enum class Role { Source, SecondSource, Target } role{};
  };
  std::vector<Row> rows;
};

/// Both relations are made of one bag of base rows: each keeps some, and computes its columns from them.
struct PairedRows {
  Both<Node> kept{Formula::yes, Formula::yes};
  Both<Failure> fails;
  /// No two base rows agree on all its parts.
  struct Key {
    std::vector<Term> parts;
    bool nulls_repeat = false;
  };
  std::vector<Key> keys;
};

/// What lasts while two statements are paired, in their subqueries too.
struct PairingState {
  Theory& theory;
  const Premises& premises;
  Claims& claims;
  /// The plans may leave something out. Then they must have one shape, and nothing is assumed of any row.
  bool is_literal = false;
  /// Ids of the tables that earlier statements wrote, which may have broken what the engine does not enforce.
  const std::set<std::string>& written;
  /// The first program's id for each of the second's scratch tables.
  const std::map<std::string, std::string>& scratch;

  /// A later statement may see which rows were written, through a stream.
  bool is_last = true;
  bool checks_duplicates = true;

  std::map<const plan::Definition*, size_t> readers;
  struct Twin {
    const plan::Definition* definition = nullptr;
    Node kept = Formula::yes;
    std::vector<Term> columns;
  };
  std::map<const plan::Definition*, Twin> twins;
  std::map<const plan::Subquery*, std::string> subquery_names;
  std::vector<std::pair<const plan::Statement*, const plan::Subquery*>> distinct_subqueries;
};

/// See Theory::name_subquery.
std::string name_subquery(PairingState& state, const plan::Statement& statement, const plan::Subquery& subquery);

/// Every method throws SqlError if the plans do not correspond.
class Pairer {
 public:
  using Columns = std::span<const plan::ColumnId>;

  Pairer(PairingState& state, Claims& claims, const plan::Statement& first, const plan::Statement& second)
      : sides{Encoder(state.theory, first), Encoder(state.theory, second)},
        state_(state),
        theory_(state.theory),
        f_(state.theory.formula),
        claims_(claims) {}

  /// Claims that the two statements do the same.
  void pair_statements();
  /// Claims that the two relations hold the same rows.
  PairedRows pair_whole(const plan::RelPtr& a, const plan::RelPtr& b);
  /// Binds both to the same arbitrary values.
  std::vector<Term> bind_any(Columns a, Columns b);

  Both<Encoder> sides;

 private:
  using Exprs = std::vector<plan::ExprPtr>;

  // pairing.cpp
  /// Binds the columns of both to a new symbolic base row.
  PairedRows pair(const plan::RelPtr& a, const plan::RelPtr& b);
  plan::RelPtr row_wise_input(const plan::Rel& rel) const;
  void apply(size_t side, const plan::Rel& rel, PairedRows& rows);
  void keep(size_t side, const Test& test, PairedRows& rows);
  PairedRows pair_nodes(const plan::Rel& a, const plan::Rel& b);
  PairedRows pair_scans(const plan::Rel& a, const plan::Rel& b);
  PairedRows pair_definitions(const plan::Rel& a, const plan::Rel& b);
  PairedRows pair_joins(const plan::Rel& a, const plan::Rel& b);
  PairedRows pair_groups(const plan::Rel& a, const plan::Rel& b);
  PairedRows pair_windows(const plan::Rel& a, const plan::Rel& b);
  /// Pairs them, and claims that both keep the same base rows.
  PairedRows pair_inputs(const plan::RelPtr& a, const plan::RelPtr& b);
  void settle(PairedRows& rows);
  void pad(Both<Columns> columns, Node absent);
  void next_place();
  void claim(Node difference, Node given = Formula::yes);
  void note_edit(const plan::ExprPtr& a, const plan::ExprPtr& b);
  void agree(const plan::ExprPtr& a, const plan::ExprPtr& b, Node given);
  void agree(const Exprs& a, const Exprs& b, Node given);
  void agree(const std::vector<plan::SortKey>& a, const std::vector<plan::SortKey>& b, Node given);
  void agree(const plan::AggregateCall& a, const plan::AggregateCall& b, Node given);
  Node agree_as_tests(const plan::ExprPtr& a, const plan::ExprPtr& b, Node given, Both<const plan::Rel*> right = {});
  void guide_call(const plan::AggregateCall& call, const Term& result);

  // pairing_writes.cpp
  void pair_targets(const plan::Target& a, const plan::Target& b);
  void agree(const std::vector<plan::Assignment>& a, const std::vector<plan::Assignment>& b, Node given);
  void agree(const std::optional<plan::Returning>& a, const std::optional<plan::Returning>& b);
  void pair_clause_by_clause(const plan::Merge& a, const plan::Merge& b);

  // pairing_merges.cpp
  struct Effect;
  struct Match;
  void pair_merges(Both<const plan::Merge*> merges);
  Match match(Both<const plan::Merge*> merges, const std::vector<Term>& target, Claims::Row::Role role);
  Effect effect(size_t side, const plan::Merge& merge, plan::Match kind, Node applies,
                const std::vector<Term>& old_row);
  Node differ(const Effect& a, const Effect& b, bool counts_idle_updates);
  void pair_duplicates(Both<const plan::Merge*> merges, const Match& first, const Match& second);

  PairingState& state_;
  Theory& theory_;
  Formula& f_;
  Claims& claims_;
};

}  // namespace mergelint::verify
