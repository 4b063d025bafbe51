#include "driver/threads.hpp"

#include <stdexcept>
#include <string>
#include <vector>

#include "support/catch.hpp"

using namespace mergelint::driver;

TEST_CASE("each index is worked on once") {
  std::vector<int> calls(500);
  for_each_index(calls.size(), 4, [&](size_t index) { ++calls[index]; });
  CHECK(calls == std::vector<int>(500, 1));
}

TEST_CASE("the failure with the lowest index reaches the caller") {
  std::string failure;
  try {
    run_on_deep_stack([] {
      for_each_index(50, 4, [](size_t index) {
        if (index >= 7) throw std::runtime_error(std::to_string(index));
      });
    });
  } catch (const std::runtime_error& error) {
    failure = error.what();
  }
  CHECK(failure == "7");
}
