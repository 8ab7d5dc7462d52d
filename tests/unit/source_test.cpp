// Where tree-sitter and Python disagree, and inputs that crash or stall the parser.
#include "facts/source.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "base/line_ends.hpp"
#include "base/text.hpp"
#include "dice.hpp"
#include "facts/extract.hpp"
#include "facts/facts.hpp"

namespace gk {
namespace {

std::string repeated(std::string_view text, std::size_t times) {
  std::string out;
  while (times-- > 0) out += text;
  return out;
}

// "line: why", or "" for a file that is read.
std::string problem(std::string_view text) {
  const std::string blob = extract_python_facts(text);
  const Facts facts(blob);
  return facts.is_opaque() ? concat(std::to_string(facts.problem_line()), ": ", facts.problem())
                           : "";
}

// The line on which the text uses `needle`, or an attribute of it; 0 if it does not.
std::uint32_t line_of_needle(std::string_view text) {
  const std::string blob = extract_python_facts(text);
  const Facts facts(blob);
  for (const Use& use : facts.all_uses()) {
    if (use.is_reference() && cut(facts.text(use), '.').first == "needle") return use.line;
  }
  return 0;
}

std::string nested_blocks(std::size_t levels) {
  std::string text;
  for (std::size_t i = 0; i < levels; ++i) text += std::string(i, ' ') + "if x:\n";
  return text + std::string(levels, ' ') + "needle('a')\n";
}

TEST_CASE("valid code that tree-sitter alone misreads is read, with its own line numbers") {
  using Case = std::pair<std::string, std::uint32_t>;
  for (const Case& valid : std::vector<Case>{
           {"def f():\n    return (1 +\n  needle)\n", 3},
           {"def f():\n    return (needle.\nb)\n", 2},
           {"def f():\n    return g(a=\nneedle)\n", 3},
           {"def f():\n    return {1:\nneedle}\n", 3},
           {"def f():\n    return (1 if 2 else\nneedle)\n", 3},
           {"def f():\n    return f'{(1 +\nneedle)}'\n", 3},
           {"class A:\n    @d\n# note\n    def f(self): needle\n", 4},
           {"# note\rneedle()\r", 2},
           {"\xEF\xBB\xBF# note\r\n\fneedle()", 2},
           {"# coding: latin-1\nx = '\xE9' # \xE9\nneedle()\n", 3},
           {"def f[T = needle](): pass\n", 1},
           {"class A[T = int, *Ts = needle]: pass\n", 1},
           {"type A[T = needle] = list[T]\n", 1},
           {"type(needle).y = 1\n", 1},
           {"type(x)[0] = needle\n", 1},
           {"x = [*needle.b]\n", 1},
           {"x = *needle.b(),\n", 1},
           {"print >>needle, a\n", 1},
           {"def f():\n    return f'{needle:=10}'\n", 2},
           {"x = f'{a:{needle}} {{ # \\N{DASH}'\n", 1},
           {"x = f'{f'{needle}'}'\n", 1},
           {"x = rf'\\{needle}'\n", 1},
           {"x = t'{needle}'\n", 1},
           {"with (needle as b): pass\n", 1},
           {"with a if b else needle as d: pass\n", 1},
           {"x: needle[b].c = 1\n", 1},
           {"try: pass\nexcept A, needle: pass\n", 2},
           {"try: pass\nexcept* needle: pass\n", 2},
           {"match = case = print = exec = needle\n", 1},
           {"x = 1 + \\\n  needle\n", 2},
           {"x = '''\n# (\n''' + needle\n", 3},
       }) {
    CAPTURE(valid.first);
    CHECK(problem(valid.first) == "");
    CHECK(line_of_needle(valid.first) == valid.second);
  }
}

TEST_CASE("valid code that may stay unread still uses all that it names") {
  for (const std::string text :
       {"x = *[needle], 2\n", "*(a, b), c = needle\n", "x: needle[:, :] = 1\n",
        "x: needle[b][c] = 1\n", "x = b'\\N' + needle\n", "# coding: latin-1\n\xE9 = needle\n"}) {
    CHECK_MESSAGE(line_of_needle(text) != 0, text);
  }
}

TEST_CASE("what Python rejects and tree-sitter would accept is refused, with its line") {
  CHECK(problem("a = 1\n  b = 2\n") == "2: unexpected indentation");
  CHECK(problem("if a:\n    b\n  c\n") == "3: unexpected indentation");
  CHECK(problem("if a:\nb\n") == "2: expected an indented block");
  CHECK(problem("a\nif a:\n") == "2: expected an indented block");
  CHECK(problem("if a:\n\tb\n        c\n") == "3: unexpected indentation");
  CHECK(problem("if a:\n        if b:\n\t\tc\n") == "3: inconsistent tabs and spaces");
  CHECK(problem("a\nb = 1)\n") == "2: unmatched bracket");
  CHECK(problem("a = 'b\nc'\n") == "1: a string is never closed");
  CHECK(problem("a = (\n") == "1: a bracket or string is never closed");
  CHECK(problem(std::string("a\0b", 3)) == "1: holds NUL bytes");
}

TEST_CASE("the limits are Python's own, and a file within them is read") {
  CHECK(line_of_needle(nested_blocks(99)) == 100);
  CHECK(problem(nested_blocks(99)) == "");
  CHECK(problem(nested_blocks(600)) == "101: more than 100 levels of indentation");
  CHECK(problem(repeated("(", 200) + "1" + repeated(")", 200)) == "");
  CHECK(problem(repeated("[", 100'000)) == "1: more than 200 nested brackets");
  CHECK(problem(repeated("f'{", 100'000)) == "1: more than 200 nested brackets");
  CHECK(problem(std::string(kMaxSourceBytes + 1, '\n')) == "1: larger than 8 MiB");
}

TEST_CASE("very long chains and comments neither crash nor hide a name") {
  for (const std::string link : {"+a", ".b()", "[0]", " and a", " if a else b", ", a"})
    CHECK_MESSAGE(line_of_needle("x = needle" + repeated(link, 30'000)) == 1, link);
  for (const std::string link : {"-", "not ", "lambda: ", "a = "})
    CHECK_MESSAGE(line_of_needle(repeated(link, 30'000) + "needle") == 1, link);
  CHECK(line_of_needle("if a: pass\n" + repeated("elif b: pass\n", 3'000) + "else: needle") != 0);
  CHECK(line_of_needle("def f():\n  a\n" + repeated("  # b\n", 50'000) + "  needle\n") == 50'003);
}

TEST_CASE("the pre-pass keeps every byte in its place, or refuses") {
  const std::vector<std::string> pieces{
      "a", "f", "r", " ", "    ", "\t", "\n", "\r", "\\", "#",      "'",  "\"",   "'''",
      "(", ")", "{", "}", ":",    "N",  "=",  "[",  "]",  "def f[", "\f", "\xE9", "coding:"};
  std::size_t accepted = 0;
  for (std::uint32_t seed = 0; seed < 5'000; ++seed) {
    Dice dice(seed);
    std::string text;
    while (!dice.one_in(8)) text += dice.among(pieces);
    CAPTURE(text);
    const std::string plain = with_plain_line_ends(text);
    const std::size_t lines = std::ranges::count(plain, '\n') + (plain.ends_with('\n') ? 0 : 1);
    try {
      const Source source = prepare_source(text);
      REQUIRE(source.text.size() == plain.size() + (plain.ends_with('\n') ? 0 : 1));
      REQUIRE(source.line_starts.size() == lines);
      ++accepted;
    } catch (const Unreadable& refusal) {
      REQUIRE((refusal.line >= 1 && refusal.line <= lines));
    }
    REQUIRE_FALSE(Facts(extract_python_facts(text)).defs().empty());
  }
  CHECK(accepted > 500);
}

}  // namespace
}  // namespace gk
