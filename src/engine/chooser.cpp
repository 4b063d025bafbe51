#include "engine/chooser.hpp"

namespace mergelint::engine {

size_t Chooser::choose(size_t options) {
  if (options < 2) return 0;
  if (position_ == path_.size()) path_.push_back({0, options});
  Choice& choice = path_[position_++];
  // This pass has diverged from the one before it, so the outcomes can no longer be listed in order.
  if (choice.options != options) give_up();
  return choice.taken < options ? choice.taken : 0;
}

bool Chooser::next() {
  path_.resize(position_);
  position_ = 0;
  while (!path_.empty() && ++path_.back().taken == path_.back().options) path_.pop_back();
  return !path_.empty();
}

void Chooser::reset() {
  path_.clear();
  position_ = 0;
  exhaustive_ = true;
}

}  // namespace mergelint::engine
