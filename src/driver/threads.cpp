#include "driver/threads.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <list>
#include <thread>
#include <utility>
#include <vector>

namespace mergelint::driver {
namespace {

/// Address space, not memory: a page costs nothing until it is touched.
constexpr size_t stack_bytes = size_t{64} << 20;

/// std::thread cannot be told the size of its stack. Where the system refuses a thread, the work is done at once on
/// the caller's. The work must not throw.
class DeepThread {
 public:
  explicit DeepThread(std::function<void()> work) : work_(std::move(work)) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    started_ = pthread_create(&thread_, &attributes, &DeepThread::enter, this) == 0;
    pthread_attr_destroy(&attributes);
    if (!started_) work_();
  }
  DeepThread(const DeepThread&) = delete;
  DeepThread& operator=(const DeepThread&) = delete;
  ~DeepThread() {
    if (started_) pthread_join(thread_, nullptr);
  }

 private:
  static void* enter(void* self) {
    static_cast<DeepThread*>(self)->work_();
    return nullptr;
  }

  std::function<void()> work_;
  pthread_t thread_{};
  bool started_ = false;
};

template <class Work>
std::exception_ptr failure_of(const Work& work) {
  try {
    work();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

}  // namespace

void run_on_deep_stack(const std::function<void()>& work) {
  std::exception_ptr failure;
  {
    const DeepThread thread([&] { failure = failure_of(work); });
  }
  if (failure) std::rethrow_exception(failure);
}

void for_each_index(size_t count, size_t jobs, const std::function<void(size_t)>& work) {
  std::vector<std::exception_ptr> failures(count);
  std::atomic<size_t> next = 0;
  const auto drain = [&] {
    for (size_t index = next++; index < count; index = next++) failures[index] = failure_of([&] { work(index); });
  };
  {
    // Counting the cores reads a file, which is not worth it for one call.
    const size_t threads =
        count < 2 ? count : std::min<size_t>(count, jobs != 0 ? jobs : std::thread::hardware_concurrency());
    std::list<DeepThread> others;
    while (others.size() + 1 < threads) others.emplace_back(drain);
    drain();
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace mergelint::driver
