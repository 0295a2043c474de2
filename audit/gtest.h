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

#include "wilt/audit/audit.h"
#include "wilt/audit/isolation/check_process.h"
#include "wilt/base/text.h"
#include "wilt/reports/reports.h"
#include "wilt/targets/adapter.h"
#include "wilt/targets/plugin/plugin_target.h"

namespace wilt {

class CheckTest : public testing::Test {
 public:
  explicit CheckTest(Audit audit) : audit_(std::move(audit)) {}

  void TestBody() override {
    audit_.run_seed = std::max(1, GTEST_FLAG_GET(random_seed));
    CheckResult result = run_audit(audit_).results.at(0);
    const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
    result.replay = shell_command({testing::internal::GetArgvs().at(0),
                                   "--gtest_filter=" + audit_.target + '.' + test.name(),
                                   "--gtest_random_seed=" + std::to_string(audit_.run_seed)});
    const std::string summary = printable(result.outcome.summary);
    RecordProperty(label_of(result), summary);
    if (result.outcome.status == Status::skipped) GTEST_SKIP() << summary;
    if (result.failed()) FAIL() << summary << '\n' << details(result);
  }

 private:
  Audit audit_;
};

// In a check's own process, takes over before any test starts.
class CheckServer : public testing::EmptyTestEventListener {
 public:
  CheckServer(std::string suite, Resolver resolve)
      : suite_(std::move(suite)), resolve_(std::move(resolve)) {}

  void OnTestProgramStart(const testing::UnitTest&) override {
    if (requested_target() == suite_)
      serve_check([this] { return plugin_target(suite_, resolve_); });
  }

 private:
  std::string suite_;
  Resolver resolve_;
};

inline bool register_suite(const char* suite, Resolver resolve, const Selection& selection,
                           const char* file, int line) {
  testing::UnitTest::GetInstance()->listeners().Append(new CheckServer(suite, std::move(resolve)));
  for (const Check* check : select_checks(selection)) {
    std::string name = check->id;
    std::replace_if(
        name.begin(), name.end(), [](char c) { return c == '.' || c == '-'; }, '_');
    const Audit audit{.target = suite,
                      .selection = {selection.threat, selection.deep, {check->id}}};
    testing::RegisterTest(suite, name.c_str(), nullptr, nullptr, file, line,
                          [audit]() -> CheckTest* { return new CheckTest(audit); });
  }
  return true;
}

}  // namespace wilt

#define WILT_GTEST(Suite, Adapter, ...)                   \
  [[maybe_unused]] static const bool wilt_suite_##Suite = \
      ::wilt::register_suite(#Suite, ::wilt::resolve<Adapter>, {__VA_ARGS__}, __FILE__, __LINE__);
