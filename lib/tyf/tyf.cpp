#include "tyf/tyf.hpp"

#include <charconv>
#include <unordered_map>

#include "base/line_ends.hpp"
#include "base/paths.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "stream/json.hpp"

namespace gk {
namespace {

struct Hit {
  std::string file;  // absolute, and escaped as in a URI
  std::uint32_t line = 0;

  static void fields(auto& self, auto&& field) {
    field("file", self.file);
    field("line", self.line);
  }
};

// tyf takes any file with `tests` in its absolute path for a test, so its two lists mean little.
struct Answer {
  std::string symbol;  // the query
  std::vector<Hit> references;
  std::vector<Hit> test_references;
  std::size_t reference_count = 0;
  std::size_t test_reference_count = 0;

  static void fields(auto& self, auto&& field) {
    field("symbol", self.symbol);
    field("references", self.references);
    field("test_references", self.test_references);
    field("reference_count", self.reference_count);
    field("test_reference_count", self.test_reference_count);
  }
};

TyfFailure unavailable(const std::string& cause) {
  return {"tyf_unavailable", cause,
          "install ty-find and ty, name tyf in GERENUK_TYF, or use --references index"};
}

std::string unescaped(std::string_view path) {
  std::string plain;
  for (std::size_t at = 0; at < path.size(); ++at) {
    unsigned char byte = path[at];
    if (byte == '%' && at + 2 < path.size()) {
      std::from_chars(&path[at + 1], &path[at + 1] + 2, byte, 16);
      at += 2;
    }
    plain += static_cast<char>(byte);
  }
  return plain;
}

// One query is answered by an object, and several by an array in no useful order.
std::unordered_map<std::string, Answer> read_answers(std::string_view output) {
  std::vector<Answer> answers;
  try {
    const Json json = Json::parse(output);
    if (json.kind == Json::Kind::kArray) {
      read_json(json, answers, "answers");
    } else {
      read_json(json, answers.emplace_back(), "answer");
    }
  } catch (const Error& error) {
    throw unavailable(concat("tyf's answer cannot be read: ", error.what()));
  }
  std::unordered_map<std::string, Answer> by_query;
  for (const Answer& answer : answers) by_query[answer.symbol] = answer;
  return by_query;
}

Referrers referrers_in(const Answer& answer, const Workspace& workspace, const Program& program,
                       SymbolId id) {
  Referrers found;
  bool lists_definition = false;
  for (const std::vector<Hit>* hits : {&answer.references, &answer.test_references}) {
    for (const Hit& hit : *hits) {
      const ModuleId module = program.find_module(workspace.from_record_path(unescaped(hit.file)));
      const Definition* owner = module == kNone ? nullptr : owner_at(program, module, hit.line);
      if (owner == nullptr) continue;
      lists_definition |= owner->symbol == id;
      if (!is_inside(program, owner->symbol, id)) {
        found.listed.push_back({program.module(module).path, hit.line, owner, Rule::kTypeChecker});
      }
    }
  }
  // The counts include the definition.
  const bool all_pass_for_tests = contains(split(workspace.top(), '/'), "tests");
  const std::size_t own = lists_definition ? 0 : 1;
  const bool lacks_tests =
      answer.test_reference_count > answer.test_references.size() + (all_pass_for_tests ? own : 0);
  found.withholds_production = answer.reference_count > answer.references.size() + own ||
                               (lacks_tests && all_pass_for_tests);
  found.withholds_tests = lacks_tests;
  return found;
}

// The symbol's first definition in the file as it is now; null if it has none.
const Definition* current_definition(const Program& program, SymbolId id) {
  for (const Definition& definition : program.definitions(id)) {
    if (!definition.unit->is_old) return &definition;
  }
  return nullptr;
}

// Where the name that `def` binds stands in its line; npos for an import that does not rename.
std::size_t offset_of_name(std::string_view line, const Def& def, std::string_view name) {
  if (def.kind != DefKind::kImport) return line.find(name, def.column);
  // In `a as b` the definition starts at `a`.
  constexpr std::string_view kAs = " as ";
  const std::size_t as = line.find(kAs, def.column);
  return as == std::string_view::npos ? as : line.find(name, as + kAs.size());
}

std::size_t utf16_length(std::string_view text) {
  std::size_t units = 0;
  for (const unsigned char byte : text) {
    const bool starts_character = (byte & 0xC0U) != 0x80U;
    if (starts_character) units += byte >= 0xF0U ? 2 : 1;
  }
  return units;
}

std::string_view process_in(std::string_view status) {
  const std::size_t at = status.find("PID:");
  return at == std::string_view::npos ? "" : cut(status.substr(at), '\n').first;
}

}  // namespace

std::optional<std::string> find_tyf(const Workspace& workspace) {
  const std::string named = environment("GERENUK_TYF");
  std::optional<std::string> found = find_program(named.empty() ? "tyf" : named);
  if (!found && !named.empty())
    throw unavailable(concat("GERENUK_TYF names '", named, "', which is not an executable"));
  if (!found) found = find_program(workspace.root_folder() + "/.venv/bin/tyf");
  return found ? std::optional(resolve_path(current_folder(), *found)) : std::nullopt;
}

Tyf::Tyf(const Workspace& workspace, const Program& program)
    : workspace_(workspace),
      program_(program),
      root_(workspace.root_folder()),
      started_(std::chrono::steady_clock::now()) {}

// The daemon reads each file once, so only a new one sees the edit. `restart` always exits 0.
void Tyf::start() {
  executable_ = find_tyf(workspace_).value_or("");
  if (executable_.empty()) throw unavailable("tyf is not on PATH or in .venv");
  const std::string before = run({"daemon", "status"});
  run({"daemon", "restart"});
  if (!process_in(before).empty() && process_in(before) == process_in(run({"daemon", "status"}))) {
    throw unavailable("tyf's daemon did not restart, so its answers may be stale");
  }
}

std::string Tyf::run(std::vector<std::string> arguments, std::string input) {
  using std::chrono::milliseconds;
  const std::int64_t budget = workspace_.settings().budget_ms;
  const auto spent = std::chrono::steady_clock::now() - started_;
  const auto left = static_cast<int>(std::min<std::int64_t>(
      budget - std::chrono::duration_cast<milliseconds>(spent).count(), INT32_MAX));
  Outcome outcome{.timed_out = true};
  if (left > 0) {
    arguments.insert(arguments.begin(),
                     {executable_, "--workspace", root_, "--format", "json", "--color", "never",
                      "--timeout", std::to_string(left / 1000 + 1)});
    // The daemon looks for ty on its PATH, and that is most likely beside tyf.
    outcome =
        run_command({.argv = std::move(arguments),
                     .input = std::move(input),
                     .set = {concat("PATH=", parent_folder(executable_), ":", environment("PATH"))},
                     .timeout_ms = left});
  }
  if (outcome.timed_out) {
    throw TyfFailure("budget", concat("tyf took more than ", std::to_string(budget), " ms"),
                     "raise budget-ms, or use --references index");
  }
  if (!outcome.ok()) {
    const std::string_view said = cut(trim(outcome.errors), '\n').first;
    throw unavailable(concat("tyf failed", said.empty() ? "" : ": ", said));
  }
  return std::move(outcome.output);
}

// Of the name that the symbol binds; "" if tyf cannot be asked about it.
std::string Tyf::position_of(SymbolId id) const {
  const Definition* definition = current_definition(program_, id);
  const std::string_view path = program_.module(program_.symbol(id).module).path;
  if (definition == nullptr || !program_.symbol(id).is_bound_by_name() || contains(path, '\n')) {
    return "";
  }
  const Def& def = *definition->def;
  const std::string text = with_plain_line_ends(workspace_.read(path).value_or(""));
  const std::string_view line = lines_of(text, def.line, def.line);
  const std::size_t at = offset_of_name(line, def, program_.name(id));
  if (at == std::string_view::npos) return "";
  const std::size_t column = 1 + utf16_length(line.substr(0, at));
  return concat(resolve_path(workspace_.top(), path), ":", std::to_string(def.line), ":",
                std::to_string(column));
}

std::vector<Referrers> Tyf::referrers(std::span<const SymbolId> symbols) {
  std::vector<std::string> queries;
  std::string input;
  for (const SymbolId id : symbols) {
    queries.push_back(position_of(id));
    if (!queries.back().empty()) input += queries.back() + "\n";
  }
  std::vector<Referrers> found(symbols.size());
  if (input.empty()) return found;
  if (executable_.empty()) start();
  const auto answers =
      read_answers(run({"refs", "--stdin", "--tests", "--references-limit", "0"}, input));
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    if (queries[i].empty()) continue;
    const auto answer = answers.find(queries[i]);
    if (answer == answers.end()) throw unavailable(concat("tyf did not answer for ", queries[i]));
    found[i] = referrers_in(answer->second, workspace_, program_, symbols[i]);
  }
  return found;
}

}  // namespace gk
