#include "driver/check.hpp"

#include <algorithm>
#include <iterator>
#include <mutex>
#include <set>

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

/// The first name that is looked up needs a summary of every file of its project, so all threads make those first.
void summarise_neighbours(std::vector<FileOutcome>& files, size_t jobs) {
  std::set<const std::vector<const project::Document*>*> projects;
  for (FileOutcome& file : files) {
    if (!file.failure.empty()) continue;
    recording_failure(file, [&] {
      if (file.document->may_hold_merge()) projects.insert(&file.document->neighbours());
    });
  }
  std::vector<const project::Document*> unread;
  for (const auto* documents : projects) {
    std::ranges::remove_copy_if(*documents, std::back_inserter(unread), &project::Document::is_summarised);
  }
  for_each_index(unread.size(), jobs, [&](size_t index) {
    FileOutcome unchecked;
    recording_failure(unchecked, [&] { unread[index]->summarise(); });
  });
}

}  // namespace

Outcome check(const project::Workspace::Selection& selection, const CheckOptions& options) {
  validate(options.rules);
  Outcome outcome{.failures = selection.failures, .excluded = selection.excluded};
  for (const project::Document* document : selection.documents) outcome.files.push_back({document, document->path()});

  for_each_index(outcome.files.size(), options.jobs, [&](size_t index) {
    FileOutcome& file = outcome.files[index];
    recording_failure(file, [&] { file.document->summarise(); });
  });
  summarise_neighbours(outcome.files, options.jobs);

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
