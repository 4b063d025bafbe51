#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace mergelint {

/// A value that is made when it is first asked for, on any thread. If making it throws, the next call tries again.
template <class Value>
class Lazy {
 public:
  template <class Make>
  const Value& get(const Make& make) const {
    if (!is_made()) {
      const std::lock_guard lock(mutex_);
      if (!value_) value_.emplace(make());
      made_.store(true, std::memory_order_release);
    }
    return *value_;
  }
  bool is_made() const { return made_.load(std::memory_order_acquire); }

 private:
  mutable std::mutex mutex_;
  mutable std::atomic<bool> made_ = false;
  mutable std::optional<Value> value_;
};

/// A Lazy for each key. Making one value may ask for another.
template <class Value>
class Memo {
 public:
  template <class Make>
  const Value& get(std::string_view key, const Make& make) const {
    return slot(key).get(make);
  }

 private:
  const Lazy<Value>& slot(std::string_view key) const {
    const std::lock_guard lock(mutex_);
    const auto found = slots_.find(key);
    return found != slots_.end() ? found->second : slots_[std::string(key)];
  }

  mutable std::mutex mutex_;
  mutable std::map<std::string, Lazy<Value>, std::less<>> slots_;
};

}  // namespace mergelint
