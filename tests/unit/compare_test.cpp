#include "change/compare.hpp"

#include <doctest/doctest.h>

#include <cctype>

#include "base/text.hpp"
#include "dice.hpp"
#include "facts/extract.hpp"

namespace gk {
namespace {

// Each difference as "name status part", or "unreadable".
std::string differences(std::string_view before, std::string_view after) {
  const std::string old_blob = extract_python_facts(before);
  const std::string new_blob = extract_python_facts(after);
  REQUIRE_FALSE(Facts(old_blob).is_opaque());
  if (Facts(new_blob).is_opaque()) return "unreadable";
  std::vector<std::string> found;
  for (const Difference& difference : compare(Facts(old_blob), Facts(new_blob))) {
    found.emplace_back(
        trim(concat(difference.qualname, " ", difference.status, " ", difference.part)));
  }
  return join(found, "; ");
}

// Spaces part the tokens, and each '|' is a level of indentation.
constexpr std::string_view kProgram = R"(
'about'
from __future__ import annotations
import os . path , sys as system
from . . base import Base , helper as aid
from . more import *
LIMIT : int = 10 + - 2 ** 3
NAMES = [ 'a' , b'b' , r'c' , ( 1 , ) , { 'k' : 2.5 } , { 3 , 4 } ]
first , * rest = NAMES [ 1 : 5 : 2 ]
LIMIT += 1
if system . platform == 'x' and not LIMIT :
| MODE = 1
elif LIMIT is None :
| MODE = 2
else :
| del rest
try :
| import fast
except ( ImportError , OSError ) as error :
| fast = None
finally :
| aid ( 5 )
for item in NAMES :
| aid ( item , key = 6 )
with aid ( ) as handle :
| DATA = handle . read ( )
while LIMIT < 7 :
| LIMIT -= 1
assert LIMIT , 'why'
@ aid ( 8 )
async def fetch ( url : str , / , * parts , tries = 9 , ** more ) -> bytes :
| 'doc'
| global MODE
| async with aid ( url ) as reply :
| | await reply . ready ( )
| squares = [ x * x for x in parts if x > 1 ]
| def inner ( y ) :
| | nonlocal tries
| | yield from y
| if ( n := len ( squares ) ) >= 2 :
| | raise ValueError ( f'{n}' ) from None
| return inner if tries else lambda z : z % 2
class Cart ( Base , metaclass = aid ) :
| 'doc'
| size : int
| rate = 11
| @ property
| def total ( self ) :
| | for x in self . items :
| | | if x in NAMES :
| | | | continue
| | | self . seen = x
| | match self . kind :
| | | case [ 1 , other ] :
| | | | return other
| | | case _ :
| | | | pass
| | return ( self . rate + 1 ) * 2
| class Inner :
| | depth = 12
if __name__ == '__main__' :
| fetch ( 13 )
)";

struct Line {
  std::size_t depth = 0;
  std::vector<std::string> tokens;
};
using Lines = std::vector<Line>;

Lines program() {
  Lines lines;
  for (const std::string_view text : split(kProgram, '\n')) {
    Line& line = lines.emplace_back();
    for (const std::string_view token : split(text, ' ')) {
      if (token == "|") ++line.depth;
      if (token != "|") line.tokens.emplace_back(token);
    }
  }
  return lines;
}

std::string plainly(const Lines& lines) {
  std::string text;
  for (const Line& line : lines)
    text += concat(std::string(4 * line.depth, ' '), join(line.tokens, " "), "\n");
  return text;
}

bool is_bracket(const std::string& token, std::string_view brackets) {
  return token.size() == 1 && contains(brackets, token[0]);
}

// The same tokens, as some other person or formatter would write them.
class Typist {
 public:
  explicit Typist(Dice& dice)
      : dice_(dice),
        indent_(dice.among({" ", "  ", "    ", "\t"})),
        end_(dice.among({"\n", "\r\n", "\r"})) {}

  std::string type(const Lines& lines) {
    text_ = dice_.among({"", "\xEF\xBB\xBF"});
    if (dice_.one_in(3)) text_ += concat("# -*- coding: utf-8 -*-", end_);
    for (const Line& line : lines) {
      while (dice_.one_in(4)) text_ += concat(dice_.among({"", " ", "\t\t"}), comment(), end_);
      for (std::size_t i = 0; i < line.depth; ++i) text_ += indent_;
      type(line.tokens);
      text_ += concat(comment(), &line == &lines.back() && dice_.one_in(2) ? "" : end_);
    }
    return text_;
  }

 private:
  const char* comment() { return dice_.among({"", "", "", "# it's (", "  # caf\xC3\xA9 \\"}); }

  void type(const std::vector<std::string>& tokens) {
    int brackets = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (i > 0) text_ += gap(brackets > 0, tokens[i - 1], tokens[i]);
      brackets += is_bracket(tokens[i], "([{") ? 1 : 0;
      brackets -= is_bracket(tokens[i], ")]}") ? 1 : 0;
      const char* quote = dice_.among({"'", "\"", "'''", R"(""")"});
      for (const char letter : tokens[i]) text_ += letter == '\'' ? quote : std::string(1, letter);
    }
  }

  std::string gap(bool in_brackets, const std::string& before, const std::string& after) {
    if (dice_.one_in(in_brackets ? 4 : 25))
      return concat(in_brackets ? comment() : " \\", end_, dice_.among({" ", "\t", "         "}));
    const bool may_touch = is_bracket(before, "([{,.") || is_bracket(after, ")]},");
    return may_touch && dice_.one_in(2) ? "" : dice_.among({" ", " ", "  ", "\t"});
  }

  Dice& dice_;
  const char* indent_;
  const char* end_;
  std::string text_;
};

std::string another_like(const std::string& token) {
  if (token.ends_with('\'')) return concat(token.substr(0, token.size() - 1), "x'");
  if (std::isalnum(token.back()) != 0 || token.back() == '_') return token + "1";
  if (token.ends_with('=')) return token == "=" ? "+=" : token == "==" ? "!=" : "*=";
  return token == "+" ? "-" : "+";
}

TEST_CASE("layout, comments, quotes, line ends, tabs and a BOM are inert") {
  const Lines lines = program();
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    Dice dice(seed);
    const std::string text = Typist(dice).type(lines);
    CAPTURE(seed);
    CAPTURE(text);
    REQUIRE(differences(plainly(lines), text) == "");
  }
}

TEST_CASE("to replace, drop or double any token, or swap it with the next, is never inert") {
  const Lines lines = program();
  const std::string before = plainly(lines);
  std::size_t readable = 0;
  for (std::size_t row = 0; row < lines.size(); ++row) {
    const std::vector<std::string>& own = lines[row].tokens;
    for (std::size_t at = 0; at < own.size(); ++at) {
      std::vector<std::vector<std::string>> edits(4, own);
      edits[0][at] = another_like(own[at]);
      edits[1].erase(edits[1].begin() + at);
      edits[2].insert(edits[2].begin() + at, own[at]);
      std::swap(edits[3][at], edits[3][std::min(at + 1, own.size() - 1)]);
      std::erase(edits, own);
      for (const std::vector<std::string>& edit : edits) {
        Lines edited = lines;
        edited[row].tokens = edit;
        const std::string found = differences(before, plainly(edited));
        CHECK_MESSAGE(!found.empty(), join(own, " "), "  ->  ", join(edit, " "));
        readable += found == "unreadable" ? 0 : 1;
      }
    }
  }
  CHECK(readable > 200);
}

TEST_CASE("to indent, dedent or drop any line is never inert") {
  const Lines lines = program();
  for (std::size_t row = 0; row < lines.size(); ++row) {
    std::vector<Lines> edits(lines[row].depth == 0 ? 2 : 3, lines);
    edits[0].erase(edits[0].begin() + row);
    // The only line of a block may stand as deep as it likes.
    const auto is_outside = [&](std::size_t other) {
      return other >= lines.size() || lines[other].depth < lines[row].depth;
    };
    ++edits[1][row].depth;
    if (edits.size() > 2) --edits[2][row].depth;
    if (is_outside(row - 1) && is_outside(row + 1)) edits.erase(edits.begin() + 1);
    for (const Lines& edit : edits)
      CHECK_MESSAGE(!differences(plainly(lines), plainly(edit)).empty(), "line ", row + 1);
  }
}

TEST_CASE("a difference names the symbol, and the part of it") {
  const std::string before = plainly(program());
  const auto after = [&](std::string_view old, std::string_view now) {
    std::string text = before;
    return differences(before, text.replace(text.find(old), old.size(), now));
  };
  CHECK(after("x * x", "x + x") == "fetch modified body");
  CHECK(after("yield from", "yield") == "fetch modified body");
  CHECK(after("tries = 9", "tries = 1") == "fetch modified signature");
  CHECK(after("aid ( 8 )", "aid ( 1 )") == "fetch modified");
  CHECK(after("'doc'", "'text'") == "fetch modified docstring");
  CHECK(after("continue", "break") == "Cart.total modified body");
  CHECK(after("rate = 11", "rate = 1") == "Cart.rate modified");
  CHECK(after("depth", "height") == "Cart.Inner.height added; Cart.Inner.depth deleted");
  CHECK(after("helper as", "other as") == "aid modified");
}

TEST_CASE("what formatters add is inert, and what only looks like it is not") {
  using Pair = std::pair<std::string, std::string>;
  for (const Pair& same : std::vector<Pair>{{"x = f(a, b)", "x = f(a, b,)"},
                                            {"x = [1]", "x = [(1),]"},
                                            {"x = a + b", "x = (a + b)"},
                                            {"x = 'ab'", "x = ('a' 'b')"},
                                            {R"(x = 'it\'s')", R"(x = "it's")"},
                                            {R"(x = r'\d')", R"(x = '\\d')"},
                                            {"from m import a, b", "from m import (a, b,)"},
                                            {"def f(): return 1", "def f():\n  return 1"},
                                            {"def f(): 1\ndef g(): 2", "def g(): 2\ndef f(): 1"}}) {
    CHECK_MESSAGE(differences(same.first, same.second).empty(), same.second);
  }
  for (const Pair& other :
       std::vector<Pair>{{"x = (1,)", "x = (1)"},
                         {"x = a[1]", "x = a[1,]"},
                         {"x = (a + b) * c", "x = a + b * c"},
                         {"x = f((a, b))", "x = f(a, b)"},
                         {"x = ['a', 'b']", "x = ['a' 'b']"},
                         {"x = 'a'", "x = b'a'"},
                         {"x = '{a}'", "x = f'{a}'"},
                         {R"(x = '\n')", R"(x = r'\n')"},
                         {R"(x = '\\\'')", R"(x = r'\\\'')"},
                         {"x = f'{a=}'", "x = f'{a = }'"},
                         {"x = f'{a:>3}'", "x = f'{a: >3}'"},
                         {"x = f'{a:=3}'", "x = f'{a:^3}'"},
                         {"x = 'a # b'", "x = 'a # c'"},
                         {"x = '''\n a'''", "x = '''\n  a'''"},
                         {"assert a, b", "assert (a, b)"},
                         {"x = '\xC3\xA9'", "# coding: latin-1\nx = '\xC3\xA9'"},
                         {"def f(a, /): 1", "def f(a): 1"},
                         {"def f[T = int](): 1", "def f[T, int](): 1"},
                         {"x = 1\nx = 2", "x = 2\nx = 1"},
                         {"f()\ng()", "g()\nf()"}}) {
    CHECK_MESSAGE(!differences(other.first, other.second).empty(), other.second);
  }
}

}  // namespace
}  // namespace gk
