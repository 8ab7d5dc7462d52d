#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "dice.hpp"
#include "impact/analysis.hpp"
#include "scratch.hpp"

namespace gk {
namespace {

// Each @ is a function's body.
const std::map<std::string, std::string> kTemplates{
    {"app/__init__.py", "def __getattr__(name):\n@"},
    {"app/base.py",
     "import app\nfrom app import tools\nKNOWN = {}\nSEEN = []\n"
     "def register(f):\n@def helper():\n@def _restore():\n@"
     "class Base:\n  size = []\n  def __init__(self):\n @  def run(self):\n @"
     "  @property\n  def value(self):\n @  @value.setter\n  def value(self, new):\n @"},
    {"app/tools.py",
     "import app\nfrom app.base import *\nfrom app import base, tools\n"
     "@register\ndef first():\n@def second():\n@def visit_x():\n@"
     "class Tool(Base):\n  def step(self):\n @READY = second()\n"},
    {"tests/test_app.py",
     "import app, pytest\nfrom app.tools import *\n@pytest.fixture\ndef thing():\n@"
     "def test_one(thing):\n@def test_two():\n@class TestMore:\n  def test_three(self):\n @"}};

const std::vector<std::string> kStatements{"x = 1",
                                           "x = 2",
                                           "helper()",
                                           "second()",
                                           "Tool().step()",
                                           "self.run()",
                                           "self.size = []",
                                           "x.value",
                                           "base.helper()",
                                           "print(tools)",
                                           "y = tools",
                                           "app.missing",
                                           "SEEN.append(1)",
                                           "KNOWN['a'] = 1",
                                           "'a' in KNOWN",
                                           "open('data/a.txt')",
                                           "x = 'visit_x'",
                                           "x = 'app.tools'",
                                           "x = f'visit_{y}'",
                                           "x = '*.json'",
                                           "import app.base",
                                           "print(Tool())",
                                           "request.getfixturevalue('thing')"};

class Project {
 public:
  explicit Project(std::uint32_t seed) : dice_(seed) {
    folder_.write("pytest.ini", "");
    folder_.write("data/a.txt", "step");
    folder_.write("data/b.json", "{}");
    for (const auto& [path, text] : kTemplates) {
      bodies_[path].resize(holes_in(text).size());
      for (std::string& body : bodies_[path]) body = dice_.among(kStatements);
      save(path);
    }
  }

  void edit() {
    if (dice_.one_in(12)) return folder_.write("data/a.txt", dice_.among({"run", "app.tools"}));
    auto& [path, bodies] = *std::next(bodies_.begin(), dice_.below(bodies_.size()));
    std::string& body = bodies[dice_.below(bodies.size())];
    body =
        dice_.one_in(2) ? dice_.among(kStatements) : concat(body, "; ", dice_.among(kStatements));
    save(path);
  }

  [[nodiscard]] Workspace open() const {
    return Workspace::open(
        record::Begin{.root = folder_.folder(), .top = folder_.folder(), .cache = cache_.folder()});
  }

  // Changes whenever a graph is kept.
  [[nodiscard]] std::vector<FileStatus> kept_files() const {
    std::vector<FileStatus> files;
    for (const std::string& name : list_folder(cache_.path("graphs")))
      files.push_back(*file_status(cache_.path("graphs/" + name)));
    return files;
  }

 private:
  static std::vector<std::size_t> holes_in(std::string_view text) {
    std::vector<std::size_t> holes;
    for (auto at = text.find(":\n"); at != std::string_view::npos; at = text.find(":\n", at + 1)) {
      const std::size_t next = text.find_first_not_of(' ', at + 2);
      if (text[next] == '@') holes.push_back(next);
    }
    return holes;
  }

  void save(const std::string& path) {
    std::string text = kTemplates.at(path);
    const std::vector<std::size_t> holes = holes_in(text);
    for (std::size_t i = holes.size(); i-- > 0;)
      text.replace(holes[i], 1, concat("   ", bodies_[path][i], "\n"));
    folder_.write(path, text);
  }

  Dice dice_;
  Scratch folder_;
  Scratch cache_;
  std::map<std::string, std::vector<std::string>> bodies_;
};

void require_same_graph(Workspace workspace) {
  const Analysis kept(workspace, Stream());
  const Analysis fresh(workspace, Stream(), nullptr, Purpose::kExplain);
  REQUIRE(std::ranges::none_of(fresh.program.modules(), &Module::is_opaque));
  REQUIRE(kept.wiring.graph.nodes == fresh.wiring.graph.nodes);
  REQUIRE(
      std::ranges::equal(kept.wiring.graph.edges, fresh.wiring.graph.edges, &Edge::is_same_link));
  REQUIRE(encode(kept.suite) == encode(fresh.suite));
  REQUIRE(encode(kept.effects) == encode(fresh.effects));
  REQUIRE(encode(kept.wiring.notes) == encode(fresh.wiring.notes));
}

}  // namespace

TEST_CASE("after any edits, the kept graph is the one that wiring everything gives") {
  int reused = 0;
  int replaced = 0;
  for (std::uint32_t seed = 0; seed < 30; ++seed) {
    Project project(seed);
    for (int step = 0; step < 40; ++step) {
      CAPTURE(seed);
      CAPTURE(step);
      const std::vector<FileStatus> before = project.kept_files();
      require_same_graph(project.open());
      ++(project.kept_files() == before ? reused : replaced);
      REQUIRE(project.kept_files().size() <= 4);
      project.edit();
    }
  }
  CHECK(reused > 200);
  CHECK(replaced > 200);
}

}  // namespace gk
