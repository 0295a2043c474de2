// The pages, as a real browser lays them out on a phone and on a laptop.
#include <gmock/gmock.h>

#include "wilt/core/filter.h"
#include "wilt/tests/shell.h"

namespace wilt {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// Prints what is wrong with the page in each frame, and then the text that a reader sees.
constexpr char kExaminer[] = R"(<pre id=out></pre><script>
onload = () => {
  for (const frame of document.querySelectorAll('iframe')) {
    const page = frame.contentDocument, width = frame.contentWindow.innerWidth;
    const fault = what => out.textContent += `FAULT at ${width}: ${what}\n`;
    if (page.documentElement.scrollWidth > width) fault('it scrolls sideways');
    if (page.querySelector('script, img, [src], [href]')) fault('it is not self-contained');
    if (page.querySelector('.cards, .verdict').getBoundingClientRect().bottom > innerHeightOfPhone)
      fault('the result is not on the first screen');
    for (const text of page.querySelectorAll('svg text')) {
      const box = text.getBoundingClientRect(), outer = text.ownerSVGElement.getBoundingClientRect();
      if (outer.width / text.ownerSVGElement.viewBox.baseVal.width < 0.8) fault('a plot is tiny');
      if (box.left < outer.left - 1 || box.right > outer.right + 1) fault('cut: ' + text.textContent);
    }
    out.textContent += page.body.innerText.replace(/\s+/g, ' ') + '\n';
  }
};
const innerHeightOfPhone = 760;
</script>)";

class Pages : public ShellTest {
 protected:
  void SetUp() override {
    if (run("command -v chromium").status != 0) GTEST_SKIP() << "chromium is not installed";
  }

  // Of the page that the command writes.
  std::string text_of(const std::string& command) {
    const Result result = run(command + " --html page.html");
    EXPECT_LT(result.status, 2) << result.err;
    std::string quoted;
    for (const char c : read("page.html")) {
      quoted += c == '"' ? "&quot;" : c == '&' ? "&amp;" : std::string(1, c);
    }
    write("frames.html",
          fmt::format(R"(<meta charset=utf-8><iframe width=390 srcdoc="{0}"></iframe>)"
                      R"(<iframe width=1280 srcdoc="{0}"></iframe>{1})",
                      quoted, kExaminer));
    const std::string dom = run(R"(chromium --headless --disable-gpu --disable-quic --no-first-run \
        --disable-background-networking --disable-component-update --disable-sync --hide-scrollbars \
        --user-data-dir=profile $([ $EUID = 0 ] && echo --no-sandbox) --dump-dom "file://$PWD/frames.html")")
                                .out;
    const size_t start = dom.rfind("<pre id=\"out\">");
    std::string text = dom.substr(start, dom.find("</pre>", start) - start);
    EXPECT_THAT(text, Not(HasSubstr("FAULT")));
    return text;
  }
};

TEST_F(Pages, AnAttackOnALibraryLeadsWithBeforeAfterAndTheRemedy) {
  const std::string text = text_of("wilt attack pollute rocksdb --capacity 20000 --run-seed 1");
  EXPECT_THAT(
      text,
      ContainsRegex("Before [01]\\.[0-9]+% .*After 5[0-9.]+% .*With the remedy "
                    "[01]\\.[0-9]+% .*Inside the filter.*chosen keys: 2[0-9]+ blocks "
                    "full.*10% of the keys hostile ?6[0-9]\\..*What this assumes.*What to change"));
  EXPECT_THAT(text, Not(HasSubstr("seed secret")));
}

TEST_F(Pages, TheRemedyOfAKeyedFilterIsToKeepItsSeed) {
  EXPECT_THAT(
      text_of("wilt attack flood wilt --capacity 5000 --run-seed 1"),
      ContainsRegex("After 100% .*if the seed leaks With the remedy [012]\\.[0-9]+% the same "
                    "keys, with the seed secret.*chosen keys: 1 block full"));
}

TEST_F(Pages, AJamIsCountedInFiltersAndNotInFalsePositives) {
  EXPECT_THAT(text_of("wilt attack jam zoo:sound-cuckoo --capacity 2000 --run-seed 1"),
              ContainsRegex("How many filters jam: Before 0% .*After 100% .*With the remedy 0% .*"
                            "refuses a key.*had to know.*10% larger"));
}

TEST_F(Pages, TheDemoTellsTheCostTheDamageAndTheFix) {
  EXPECT_THAT(text_of("wilt demo --run-seed 1"),
              ContainsRegex("After 5[0-9.]+% .*What a false positive costs.*5[0-9]+ reads wasted.*"
                            "512 of 512 bits.*1% of the keys hostile ?1[0-9]\\..*The fix.*"
                            "with a keyed tag ?[01]\\.[0-9]+%"));
}

TEST_F(Pages, AFilesNameStaysTextInAnInspection) {
  Filter filter(1000, 0.01, {}, Seed::known({}));
  for (int key = 0; key < 1000; ++key) filter.insert(key);
  filter.save_file(path("<img src=x>" + std::string(100, 'x') + ".wilt"));
  EXPECT_THAT(text_of("wilt inspect . --rate 0.1%"),
              ContainsRegex("FAIL .*Block maps.*over rate.*&lt;img src=x&gt;"));
}

}  // namespace
}  // namespace wilt
