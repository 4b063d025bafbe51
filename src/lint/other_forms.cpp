#include "lint/other_forms.hpp"

#include "dialect/word_list.hpp"

namespace mergelint::lint {
namespace {

struct FormTerms {
  std::string_view noun;
  /// What stands for a MERGE's ON.
  std::string_view on;
  std::string_view rules;
};

constexpr std::string_view rules_for_all = "invalid-merge unparsed-merge unreadable-definition";
/// They look at values alone, whatever statement stores them.
constexpr std::string_view rules_on_values = "fraction-lost null-in-required-column same-value-twice void-comparison";

FormTerms terms_of(LoadForm form) {
  if (form == LoadForm::OnConflict) {
    return {"INSERT", "ON CONFLICT",
            "arbitrary-winner change-needs-all-columns coarse-watermark creation-time-overwritten dedupe-drops-keys "
            "lost-guarantee multi-match null-blind-change-test "
            "null-watermark nullable-key oldest-wins partial-aggregate stale-overwrite unproven-source-key "
            "update-misses-column wrong-source-column"};
  }
  if (form == LoadForm::UpdateFrom)
    return {"UPDATE", "the join",
            "arbitrary-winner creation-time-overwritten history-rewritten key-bypassed lossy-key multi-match "
            "oldest-wins stream-update-pair wrong-source-column"};
  if (form == LoadForm::Append) return {"INSERT", "the DELETE", "swapped-columns"};
  return {"INSERT", "the DELETE",
          "duplicate-insert lossy-key nullable-key overwrite-window-mismatch partial-replace swapped-columns"};
}

void replace_word(std::string& text, std::string_view word, std::string_view other) {
  for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
    const std::string_view before = std::string_view(text).substr(0, at);
    const std::string_view after = std::string_view(text).substr(at + word.size());
    const bool is_word =
        (before.empty() || before.ends_with(' ')) && (after.empty() || after[0] == ' ' || after[0] == ',');
    if (is_word && !before.ends_with("DISTINCT ") && !after.starts_with(" CONFLICT"))
      text.replace(at, word.size(), other);
  }
}

}  // namespace

bool applies_to(std::string_view rule, LoadForm form) {
  return is_listed(rules_for_all, rule) || is_listed(rules_on_values, rule) || is_listed(terms_of(form).rules, rule);
}

std::string_view load_noun(LoadForm form) { return terms_of(form).noun; }

void adapt_to(LoadForm form, Finding& finding) {
  const FormTerms terms = terms_of(form);
  const auto reword = [&](std::string& text) {
    replace_word(text, "ON", terms.on);
    replace_word(text, "MERGE", terms.noun);
  };
  // These two quote the parser and the binder.
  if (!is_listed(rules_for_all, finding.rule)) reword(finding.message);
  reword(finding.label);
  reword(finding.help);
  for (Finding::Note& note : finding.notes) reword(note.text);
  finding.fix.reset();
  if (finding.deferred) finding.deferred = Finding::Deferred{};
}

}  // namespace mergelint::lint
