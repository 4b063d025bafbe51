#include "text/fragment.hpp"

#include <algorithm>
#include <utility>

namespace mergelint {
namespace {

std::optional<std::string> escape(std::string_view text, const Quoting& quoting) {
  if (quoting.closer.empty()) return std::string(text);
  std::string escaped;
  for (const char c : text) {
    const bool closes = c == quoting.closer.front();
    if (c == '\n' && quoting.single_line && !quoting.backslashes) return std::nullopt;
    // Tabs and returns too, since JSON takes no control character in a string.
    if ((c == '\n' || c == '\t' || c == '\r') && quoting.single_line && quoting.backslashes) {
      escaped += c == '\n' ? "\\n" : c == '\t' ? "\\t" : "\\r";
      continue;
    }
    if (closes && quoting.doubles) {
      escaped += c;
    } else if ((closes || c == '\\') && quoting.backslashes) {
      escaped += '\\';
    }
    escaped += c;
  }
  if (quoting.doubles || quoting.backslashes) return escaped;
  // These quotes have no escapes, and a last character could join the closer that follows it.
  if (text.find(quoting.closer) != std::string_view::npos || text.ends_with(quoting.closer.front())) {
    return std::nullopt;
  }
  return escaped;
}

}  // namespace

size_t Fragment::piece_at(uint32_t offset) const {
  const auto after = std::ranges::upper_bound(pieces_, offset, {}, &Piece::begin);
  return static_cast<size_t>(after - pieces_.begin()) - 1;
}

uint32_t Fragment::piece_end(size_t index) const {
  return index + 1 < pieces_.size() ? pieces_[index + 1].begin : static_cast<uint32_t>(text_.size());
}

Span Fragment::origin(Span span) const {
  if (pieces_.empty()) return {};
  const bool empty = span.begin == span.end;
  // An empty span belongs to the text before it, since that is what an insertion continues.
  const size_t first = piece_at(empty && span.begin > 0 ? span.begin - 1 : span.begin);
  Span source = pieces_[first].source;
  if (pieces_[first].verbatim) {
    source.begin += span.begin - pieces_[first].begin;
  } else if (span.begin == piece_end(first) && pieces_[first].editable) {
    source.begin = source.end;
  }
  if (empty) return source.start();

  const Piece& last = pieces_[piece_at(span.end - 1)];
  const uint32_t end = last.verbatim ? last.source.begin + (span.end - last.begin) : last.source.end;
  if (last.source.fragment == source.fragment && end >= source.begin) source.end = end;
  return source;
}

std::optional<Replacement> Fragment::origin(const Replacement& change) const {
  if (pieces_.empty()) return std::nullopt;
  const Span span = change.span;
  const size_t last = piece_at(span.end > 0 ? span.end - 1 : 0);
  const size_t first = span.begin == span.end ? last : piece_at(span.begin);
  for (size_t i = first; i <= last; ++i) {
    if (!pieces_[i].editable) return std::nullopt;
    if (i == first) continue;
    const Span before = pieces_[i - 1].source;
    if (before.fragment != pieces_[i].source.fragment || before.end != pieces_[i].source.begin) return std::nullopt;
  }
  auto text = escape(change.text, quoting_);
  if (!text) return std::nullopt;
  return Replacement{origin(span), std::move(*text)};
}

FragmentBuilder::FragmentBuilder(Quoting quoting) : fragment_(new Fragment) {
  fragment_->quoting_ = std::move(quoting);
}

void FragmentBuilder::copy(Span source) { append(source.text(), source, true, true); }
void FragmentBuilder::copy_locked(Span source) { append(source.text(), source, true, false); }
void FragmentBuilder::unescape(std::string_view meaning, Span sequence) { append(meaning, sequence, false, true); }
void FragmentBuilder::generate(std::string_view text, Span source) { append(text, source, false, false); }

void FragmentBuilder::splice(Span part) {
  const Fragment& from = *part.fragment;
  for (uint32_t at = part.begin; at < part.end;) {
    const size_t index = from.piece_at(at);
    const Fragment::Piece& piece = from.pieces_[index];
    const Span taken{&from, at, std::min(part.end, from.piece_end(index))};
    append(taken.text(), piece.verbatim ? from.origin(taken) : piece.source, piece.verbatim, piece.editable);
    at = taken.end;
  }
}

void FragmentBuilder::append(std::string_view text, Span source, bool verbatim, bool editable) {
  // An empty fragment still needs one piece, to have a place.
  if (text.empty() && !fragment_->pieces_.empty()) return;
  fragment_->pieces_.push_back(
      {static_cast<uint32_t>(fragment_->storage_.size()), source, verbatim, editable && !locked_});
  fragment_->storage_ += text;
}

std::shared_ptr<const Fragment> FragmentBuilder::finish() {
  fragment_->storage_.shrink_to_fit();
  fragment_->pieces_.shrink_to_fit();
  fragment_->text_ = fragment_->storage_;
  return std::move(fragment_);
}

std::shared_ptr<const Fragment> generated_text(std::string_view text, Span source) {
  FragmentBuilder builder;
  builder.generate(text, source);
  return builder.finish();
}

}  // namespace mergelint
