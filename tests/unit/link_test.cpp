#include <doctest/doctest.h>

#include <map>
#include <set>

#include "dice.hpp"
#include "link/imports.hpp"
#include "scratch.hpp"

namespace gk {
namespace {

using Files = std::map<std::string, std::string>;

class Linked {
 public:
  explicit Linked(const Files& files)
      : workspace_(open(files)), program_(workspace_, {}), resolver_(program_) {}

  // What a dotted name means in a file: symbols, modules and outside names, sorted.
  std::string meaning(std::string_view path, std::string_view dotted) {
    std::set<std::string> names;
    for (const Target& target : resolver_.resolve_global(program_.find_module(path), dotted)) {
      if (target.kind == Target::kSymbol) names.insert(program_.full_name(target.id));
      if (target.kind == Target::kModule) names.insert(program_.module_name(target.id));
      if (target.kind == Target::kOutside) names.insert(resolver_.outside_name(target));
    }
    return join(names, " ");
  }

  // The files that importing one runs.
  std::string run_by(std::string_view path) {
    const auto runs = ImportGraph(program_, resolver_).run_by({program_.find_module(path)});
    std::set<std::string_view> paths;
    for (ModuleId id = 0; id < runs.size(); ++id) {
      if (runs[id] && program_.module(id).exists) paths.insert(program_.module(id).path);
    }
    return join(paths, " ");
  }

 private:
  Workspace open(const Files& files) {
    project_.write("pytest.ini", "");
    for (const auto& [path, text] : files) project_.write(path, text);
    return Workspace::open(record::Begin{
        .root = project_.folder(), .top = project_.folder(), .cache = cache_.folder()});
  }

  Scratch project_;
  Scratch cache_;
  Workspace workspace_;
  Program program_;
  Resolver resolver_;
};

// A project in which each module passes on names from earlier ones, in every way to import them.
class Generator {
 public:
  struct Made {
    std::string name;
    std::string path;
    std::map<std::string, std::string> meanings;  // what Python would give each dotted name
  };

  explicit Generator(Dice& dice) : dice_(dice), top_(dice.among({"", "src/"})) {
    std::vector<std::string> names{"app", "app.core", "app.core.deep", "app.web", "other"};
    const std::vector<std::string> packages = names;
    for (int i = 0; i < 10; ++i)
      names.push_back(concat(dice.among(packages), ".m", std::to_string(i)));
    while (!names.empty()) {
      const auto next = names.begin() + dice.below(names.size());
      add_module(*next, contains(packages, *next));
      names.erase(next);
    }
  }

  Files files;
  std::vector<Made> modules;

 private:
  std::string fresh_name() { return "name" + std::to_string(names_++); }

  void add_module(const std::string& name, bool is_package) {
    Made made{name, concat(top_, join(split(name, '.'), "/"), is_package ? "/__init__.py" : ".py")};
    const std::string own = fresh_name();
    std::string text = concat("def ", own, "(): pass\n");
    made.meanings[own] = concat(name, ":", own);
    for (int i = 0; i < 3 && !modules.empty(); ++i)
      text += add_import(made, is_package ? name : without_last_part(name, '.')) + "\n";
    files[made.path] = text;
    modules.push_back(std::move(made));
  }

  std::string spelled(std::string_view module, std::string_view package) {
    if (cut(module, '.').first != cut(package, '.').first || dice_.one_in(2))
      return std::string(module);
    std::string dots = ".";
    for (; !concat(module, ".").starts_with(concat(package, ".")); dots += '.')
      package = without_last_part(package, '.');
    return concat(dots, module.substr(std::min(module.size(), package.size() + 1)));
  }

  std::string add_import(Made& made, std::string_view package) {
    const Made source = dice_.among(modules);
    const std::string alias = fresh_name();
    const auto bind_all = [&](std::string_view prefix) {
      for (const auto& [name, meaning] : source.meanings)
        made.meanings[concat(prefix, name)] = meaning;
    };
    const std::string_view above = without_last_part(source.name, '.');
    switch (dice_.below(above.empty() ? 4 : 5)) {
      case 0:
        bind_all("");
        return concat("from ", spelled(source.name, package), " import *");
      case 1:
        bind_all(source.name + ".");
        return "import " + source.name;
      case 2:
        bind_all(alias + ".");
        return concat("import ", source.name, " as ", alias);
      case 3: {
        const auto& [dotted, meaning] =
            *std::next(source.meanings.begin(), dice_.below(source.meanings.size()));
        const auto [first, rest] = cut(dotted, '.');
        made.meanings[concat(alias, rest.empty() ? "" : ".", rest)] = meaning;
        return concat("from ", spelled(source.name, package), " import ", first, " as ", alias);
      }
      default:
        bind_all(alias + ".");
        return concat("from ", spelled(above, package), " import ", last_part(source.name, '.'),
                      " as ", alias);
    }
  }

  Dice& dice_;
  std::string top_;
  int names_ = 0;
};

TEST_CASE("a name that was passed on through any imports means its one definition") {
  for (std::uint32_t seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    const Generator project(dice);
    Linked linked(project.files);
    for (const Generator::Made& module : project.modules) {
      for (const auto& known : module.meanings) {
        REQUIRE_MESSAGE(linked.meaning(module.path, known.first) == known.second, known.first,
                        " in ", module.path);
      }
    }
  }
}

TEST_CASE("in a tangle of imports a name means all that it can, whatever is asked first") {
  constexpr std::uint32_t kModules = 7;
  const auto name = [](std::uint32_t i) { return "m" + std::to_string(i); };
  for (std::uint32_t seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    Files files;
    std::vector<std::set<std::string>> meanings(kModules);
    std::vector<std::pair<std::uint32_t, std::uint32_t>> imports;
    for (std::uint32_t i = 0; i < kModules; ++i) {
      std::string& text = files[name(i) + ".py"];
      if (dice.one_in(3)) {
        text = "def x(): pass\n";
        meanings[i] = {name(i) + ":x"};
      }
      for (std::uint32_t left = dice.below(3); left > 0; --left) {
        imports.emplace_back(i, dice.below(kModules));
        text += concat("if c: from ", name(imports.back().second), " import ",
                       dice.among({"x", "*"}), "\n");
      }
    }
    for (std::uint32_t round = 0; round < kModules; ++round) {
      for (const auto& [from, to] : imports) meanings[from].merge(std::set(meanings[to]));
    }
    Linked linked(files);
    for (std::uint32_t step = 0, first = dice.below(kModules); step < kModules; ++step) {
      const std::uint32_t i = (first + 3 * step) % kModules;
      const std::string found = linked.meaning(name(i) + ".py", "x");
      std::vector<std::string_view> symbols = split(found, ' ');
      std::erase_if(symbols, [](std::string_view one) { return !contains(one, ':'); });
      REQUIRE(join(symbols, " ") == join(meanings[i], " "));
    }
  }
}

TEST_CASE("names from outside the project keep their spelling") {
  Linked linked(
      Files{{"a.py", "import os.path as p\nfrom functools import wraps\nimport numpy\n"}});
  CHECK(linked.meaning("a.py", "p.join") == "os.path.join");
  CHECK(linked.meaning("a.py", "wraps") == "functools.wraps");
  CHECK(linked.meaning("a.py", "numpy.sum") == "numpy.sum");
  CHECK(linked.meaning("a.py", "len") == "builtins.len");
}

TEST_CASE("a module inside a package does not hide an outside one of its name") {
  Linked linked({{"pkg/__init__.py", ""},
                 {"pkg/json.py", "def dump(): pass\n"},
                 {"pkg/yaml.py", "def dump(): pass\n"},
                 {"pkg/use.py", "import json, yaml\nfrom . import yaml as own\n"}});
  CHECK(linked.meaning("pkg/use.py", "json.dump") == "json.dump");
  CHECK(linked.meaning("pkg/use.py", "yaml.dump") == "yaml.dump");
  CHECK(linked.meaning("pkg/use.py", "own.dump") == "pkg.yaml:dump");
}

TEST_CASE("a namespace package may span folders") {
  Linked linked({{"one/pyproject.toml", ""},
                 {"one/space/a.py", "def f(): pass\n"},
                 {"two/pyproject.toml", ""},
                 {"two/space/b.py", "from space.a import f\n"}});
  CHECK(linked.meaning("two/space/b.py", "f") == "space.a:f");
}

TEST_CASE("an import runs the packages above it, but no lazy or typing import") {
  Linked linked({{"a/__init__.py", "import d\n"},
                 {"a/b.py", "if TYPE_CHECKING: import e\ndef f(): import e\nclass C: import g\n"},
                 {"a/c.py", ""},
                 {"d.py", "if __name__ == '__main__': import e\n"},
                 {"e.py", ""},
                 {"g.py", "import a.compiled\n"},
                 {"main.py", "from a import b\n"}});
  CHECK(linked.run_by("main.py") == "a/__init__.py a/b.py d.py g.py main.py");
  CHECK(linked.run_by("g.py") == "a/__init__.py d.py g.py");
}

}  // namespace
}  // namespace gk
