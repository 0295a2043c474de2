// The audit as a GoogleTest suite, with one test for each check:
//
//   WILT_GTEST(MyFilter, MyAdapter)
//   WILT_GTEST(MyFilter, MyAdapter, .threat = wilt::Threat::none)   // any fields of Selection
//
// Link wilt::audit and GTest::gtest_main. As with `wilt audit`, each check runs in a fresh process.
// The run seed is 1 unless --gtest_random_seed gives another.
#pragma once

#include <algorithm>
#include <string>

#include <gtest/gtest.h>

#include "wilt/audit/detail/suite.h"
#include "wilt/targets/adapter.h"

namespace wilt::detail {

class CheckTest : public testing::Test {
 public:
  CheckTest(Suite suite, std::string check_id)
      : suite_(std::move(suite)), check_id_(std::move(check_id)) {}

  void TestBody() override {
    const int run_seed = std::max(1, GTEST_FLAG_GET(random_seed));
    const std::string test = testing::UnitTest::GetInstance()->current_test_info()->name();
    const TestResult result =
        run_test(suite_, check_id_, run_seed,
                 {testing::internal::GetArgvs().at(0), "--gtest_filter=" + suite_.name + '.' + test,
                  "--gtest_random_seed=" + std::to_string(run_seed)});
    RecordProperty(result.label, result.summary);
    if (result.verdict == TestResult::skipped) GTEST_SKIP() << result.summary;
    if (result.verdict == TestResult::fail) FAIL() << result.summary << '\n' << result.details;
  }

 private:
  Suite suite_;
  std::string check_id_;
};

// In a check's own process, takes over before any test starts.
class CheckServer : public testing::EmptyTestEventListener {
 public:
  explicit CheckServer(Suite suite) : suite_(std::move(suite)) {}
  void OnTestProgramStart(const testing::UnitTest&) override { serve_if_requested(suite_); }

 private:
  Suite suite_;
};

inline bool register_suite(const Suite& suite, const char* file, int line) {
  testing::UnitTest::GetInstance()->listeners().Append(new CheckServer(suite));
  for (const std::string& id : check_ids(suite)) {
    std::string name = id;
    std::replace(name.begin(), name.end(), '.', '_');
    std::replace(name.begin(), name.end(), '-', '_');
    testing::RegisterTest(suite.name.c_str(), name.c_str(), nullptr, nullptr, file, line,
                          [=]() -> CheckTest* { return new CheckTest(suite, id); });
  }
  return true;
}

}  // namespace wilt::detail

#define WILT_GTEST(Suite, Adapter, ...)                                                   \
  [[maybe_unused]] static const bool wilt_suite_##Suite = ::wilt::detail::register_suite( \
      {#Suite, ::wilt::resolve<Adapter>, {__VA_ARGS__}}, __FILE__, __LINE__);
