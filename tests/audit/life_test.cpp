// Counts, text, and files that go between two versions.
#include "wilt/tests/audit/auditing.h"

namespace wilt {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// An exact set that can be saved, and whose class also has these members.
std::string python(const std::string& members) {
  return R"(import pickle, wilt_pipe
class Exact:
    def __init__(self, capacity, rate, seed): self.keys = set()
    def insert(self, key): self.keys.add(key)
    def contains(self, key): return key in self.keys
    def save(self): return pickle.dumps(self.keys)
    @classmethod
    def load(cls, data, seed):
        loaded = cls(1, 0.5, seed)
        loaded.keys = pickle.loads(data)
        return loaded
class Mine(Exact):
    pass
)" + members +
         "\nwilt_pipe.serve(Mine)\n";
}

class Against : public AuditTest {
 protected:
  Audited exchange(const std::string& ours, const std::string& theirs) {
    write("new.py", python(ours));
    write("old.py", python(theirs));
    return audit("'pipe:python3 new.py' --against 'pipe:python3 old.py' --only save.against");
  }
};

TEST_F(Against, PassesIfEachReadsOrRefusesTheOthersFiles) {
  const Audited same = audit("zoo:sound --against zoo:sound --only save.against");
  EXPECT_EQ(same.status, 0);
  EXPECT_THAT(same.out,
              testing::ContainsRegex("target read 3.. files and refused 0; the other read 3"));
  const Audited unlike = audit("zoo:sound --against zoo:sound-locked --only save.against");
  EXPECT_EQ(unlike.status, 0);
  EXPECT_THAT(unlike.out, HasSubstr("the target read 0 files"));
}

TEST_F(Against, FindsOneKindOfKeyThatIsLostInOneDirection) {
  const Audited result = exchange(R"(
    def save(self): return pickle.dumps({key.replace(b"\xf0", b"?") for key in self.keys})
    def contains(self, key): return key in self.keys or key.replace(b"\xf0", b"?") in self.keys)",
                                  "");
  ASSERT_EQ(result.status, 1);
  EXPECT_THAT(result.findings(), ElementsAre(HasSubstr("lost-key:other-version")));
  EXPECT_THAT(result.text("case"), HasSubstr("saved by the target, and loaded by the other"));
}

TEST_F(Against, DoesNotBlameTheTargetForTheOthersOwnFault) {
  EXPECT_EQ(exchange("", "    def insert(self, key): len(key) == 100 or self.keys.add(key)").status,
            0);
  EXPECT_EQ(exchange("", "    def insert(self, key): pass").verdict(), "incomplete");
}

TEST_F(Against, IsNoPassIfNoFileCanBeTriedOrTheOtherCannotStart) {
  EXPECT_EQ(audit("zoo:sound --against zoo:sound-cuckoo --only 'save.*'").verdict(), "incomplete");
  const Result missing = run("wilt audit zoo:sound --against ./absent.so");
  EXPECT_EQ(missing.status, 2);
  EXPECT_THAT(missing.err, HasSubstr("--against ./absent.so: there is no file"));
}

// Both export the same name, and would share it in one process.
TEST_F(Against, KeepsTwoVersionsOfOneSharedLibraryApart) {
  write("plugin.cpp", R"(#include "wilt/targets/zoo/bloom.h"
extern "C" uint64_t hash_version();
struct Versioned : wilt::specimens::Sound {
  static uint64_t hash(wilt::Key key, const wilt::Seed&) { return std::hash<wilt::Key>()(key) + hash_version(); }
};
WILT_PLUGIN(wilt::specimens::Bloom<Versioned>))");
  const Result built = run("c++ -std=c++20 -fPIC -c plugin.cpp -I" +
                           shell_command({own_path().parent_path() / "../include"}) + R"(
for v in 1 2; do
  mkdir $v; echo "long hash_version(void) { return $v; }" | cc -xc - -shared -fPIC -Wl,-soname,libhash.so -o $v/libhash.so
  c++ -shared plugin.o -L$v -lhash -Wl,-rpath,$PWD/$v -o $v/f.so
done)");
  ASSERT_EQ(built.status, 0) << built.err;
  EXPECT_THAT(audit("1/f.so --against 2/f.so --only save.against").findings(),
              ElementsAre("lost-key:other-version"));
}

using LongAgainst = AuditTest;

TEST_F(LongAgainst, TheTwoSidesOfAPackagedFormatAgree) {
  const Result result = run("cp " + shell_command({WILT_DOCS}) + R"(/examples/against/* . &&
GOPATH=/usr/share/gocode GO111MODULE=off GOCACHE=$PWD/cache go build -buildmode=c-shared -o dcso.so dcso.go &&
wilt audit 'pipe:/usr/bin/python3 flor_server.py' --against ./dcso.so --only save.against --run-seed 1)");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(result.out, HasSubstr("and refused 0; the other read"));
}

using Allocation = AuditTest;

TEST_F(Allocation, ThatNoMachineCouldMakeMustBeChecked) {
  const Result built =
      run("grep -v 'bloom == NULL' " + shell_command({WILT_DOCS "/examples/c/bloom.c"}) +
          " | sed 's/bits > 1e11 ? NULL ://' | cc -xc - -shared -fPIC -lm -o f.so");
  ASSERT_EQ(built.status, 0) << built.err;
  EXPECT_THAT(audit("./f.so --only settings.huge").findings(), ElementsAre("crash:huge-capacity"));
}

using Counts = AuditTest;

TEST_F(Counts, MayBeExactOrRoughAndWithOrWithoutRepeats) {
  for (const char* members : {"    def count(self): return len(self.keys)",
                              "    def count(self): return round(0.9 * len(self.keys))",
                              "    n = 0\n    load = None\n    def count(self): return self.n\n"
                              "    def insert(self, key): self.keys.add(key); self.n += 1"}) {
    write("mine.py", python(members));
    EXPECT_EQ(audit("'pipe:python3 mine.py' --only count.operations").status, 0) << members;
  }
}

TEST_F(Counts, ThatAreFarOffOrNoNumberFail) {
  for (const char* count : {"len(self.keys) / 2", "float('nan')", "len(self.keys) + 5"}) {
    write("mine.py", python(std::string("    def count(self): return ") + count));
    EXPECT_THAT(audit("'pipe:python3 mine.py' --only count.operations").findings(),
                ElementsAre("bad-result:count"))
        << count;
  }
}

TEST_F(Counts, OfOneKeyAreAnotherMethod) {
  write("mine.py", python("    def count(self, key): return 1"));
  EXPECT_EQ(
      audit("'pipe:python3 mine.py' --only count.operations").check("count.operations")["reason"],
      "not-applicable");
}

// zoo:sound-text throws at a key that is no UTF-8.
using Text = AuditTest;

TEST_F(Text, IsAllThatAttacksAndUsersKeysGiveAFilterOfStrings) {
  EXPECT_EQ(audit("zoo:sound-text --threat observer --only 'observer.*'").status, 0);
  EXPECT_EQ(run("wilt attack pollute zoo:sound-text --capacity 500 --prefix é").status, 0);
  write("keys.txt", "caf\xe9\nna\xefve\n");
  const Result result = run("wilt audit zoo:sound-text --keys keys.txt");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("takes only UTF-8"));
}

}  // namespace
}  // namespace wilt
