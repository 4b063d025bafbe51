#include "driver/check.hpp"

#include <algorithm>
#include <mutex>

#include "driver/threads.hpp"

namespace mergelint::driver {
namespace {

template <class Work>
void recording_failure(FileOutcome& file, const Work& work) {
  try {
    work();
  } catch (const InputError& error) {
    file.failure = error.what();
  } catch (const std::bad_alloc&) {
    file.failure = file.path + ": out of memory";
  }
}

}  // namespace

Outcome check(const project::Workspace::Selection& selection, const CheckOptions& options) {
  validate(options.rules);
  Outcome outcome{.failures = selection.failures, .excluded = selection.excluded};
  for (const project::Document* document : selection.documents) outcome.files.push_back({document, document->path()});

  // The first name that is looked up needs a summary of every file, so all threads make those first.
  for_each_index(outcome.files.size(), options.jobs, [&](size_t index) {
    FileOutcome& file = outcome.files[index];
    recording_failure(file, [&] { file.document->summarise(); });
  });

  std::mutex progress_mutex;
  size_t done = 0;
  for_each_index(outcome.files.size(), options.jobs, [&](size_t index) {
    FileOutcome& file = outcome.files[index];
    if (file.failure.empty()) recording_failure(file, [&] { file = check_file(*file.document, options); });
    if (!options.progress) return;
    const std::lock_guard lock(progress_mutex);
    options.progress(++done, outcome.files.size());
  });

  for (const FileOutcome& file : outcome.files) {
    if (!file.failure.empty() && std::ranges::find(outcome.failures, file.failure) == outcome.failures.end()) {
      outcome.failures.push_back(file.failure);
    }
  }
  return outcome;
}

}  // namespace mergelint::driver
