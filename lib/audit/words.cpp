// A dotted path in a string or a file means its symbol. A bare word means any method of that name,
// and a function or class only if that has no twin, or if its module is handled as an object.
#include <algorithm>

#include "audit/uses.hpp"
#include "base/text.hpp"
#include "base/word_set.hpp"
#include "facts/extract.hpp"
#include "facts/names.hpp"
#include "facts/runs.hpp"
#include "sources/facts_cache.hpp"

namespace gk {
namespace {

bool is_documentation(Voice voice) { return voice == Voice::kManual || voice == Voice::kReadme; }

void use_named_symbol(Liveness& graph, Site from, const Target& target, Voice voice) {
  graph.edge(from, Liveness::symbol(target.id), Rule::kString);
  if (is_documentation(voice)) {
    return graph.edge(from, Liveness::symbol(target.id, Facet::kExposed), Rule::kString);
  }
  graph.to_attributes(from, target.rest, Rule::kString);
  if (!graph.is_class(target.id)) return;
  graph.edge(from, graph.family(target.id, Facet::kAtLarge), Rule::kString);
  // MIDDLEWARE = ["shop.web.Timing"]
  if (voice == Voice::kProduction && target.rest.empty())
    graph.hand_over(from, target.id, Rule::kString);
}

bool use_path(Liveness& graph, Site from, Targets targets, Voice voice) {
  bool is_found = false;
  for (const Target& target : targets) {
    if (target.kind == Target::kSymbol) use_named_symbol(graph, from, target, voice);
    if (target.kind == Target::kModule) use_named_module(graph, from, target.id, voice);
    is_found |= target.kind == Target::kSymbol || target.kind == Target::kModule;
  }
  return is_found;
}

void use_word(Liveness& graph, Site from, std::string_view word, Voice voice) {
  const NameId name = graph.program.find_name(word);
  if (name == kNone || voice == Voice::kReadme) return;
  if (voice != Voice::kManual) return graph.edge(from, graph.word(name), Rule::kString);
  if (const SymbolId id = graph.sole_global(name); id != kNone) {
    use_named_symbol(graph, from, {Target::kSymbol, id}, voice);
  }
}

// Nothing for a file whose words say nothing of what runs.
std::optional<Voice> voice_of(const Liveness& graph, std::string_view path) {
  static const WordSet inert(
      "po pot mo svg png jpg jpeg gif ico pdf woff woff2 ttf gz bz2 zip whl csv tsv css scss map "
      "lock log out diff patch orig rej pyi pyc");
  static const WordSet prose("md mdx rst adoc txt");
  const std::string_view name = base_name(path);
  const std::string_view extension = extension_of(name);
  const auto folders = split(folder_of(path), '/');
  if (name == "__init__.pyi") return Voice::kManual;  // a lazy loader reads it
  if (inert.has(extension)) return std::nullopt;
  const bool is_prose = prose.has(extension) && !contains(folders, "templates");
  if (is_prose && (contains(folders, "docs") || contains(folders, "doc"))) return Voice::kManual;
  if (graph.is_test_path(path)) return Voice::kTests;
  if (!is_prose) return Voice::kProduction;
  return name.starts_with("README") ? std::optional(Voice::kReadme) : std::nullopt;
}

// An earlier audit's output names every finding.
bool is_report(const Facts& facts) {
  const auto uses = facts.all_uses();
  if (uses.size() < 2) return false;
  const std::string_view first = facts.text(uses[0]);
  const std::string_view second = facts.text(uses[1]);
  return first == "findings" || (first == "type" && (second == "begin" || second == "finding"));
}

void use_file(Liveness& graph, std::string_view path, const Facts& facts, Voice voice) {
  if (is_report(facts)) return;
  const Site from{graph.add_file(path)};
  for (const Use& use : facts.all_uses()) {
    if (use.kind == UseKind::kPower) continue;
    const std::string_view text = facts.text(use);
    if (use.kind == UseKind::kString) {
      use_words(graph, from, 0, text, voice);
    } else if (is_python(path)) {
      use_namesakes(graph, from, text);
    } else if (use.kind == UseKind::kImported) {
      use_path(graph, from, graph.wiring.resolver.resolve_import(0, text), voice);
    }
  }
}

// What the change took out of a file, and the `entry_points` that setup.py holds as one long text.
void use_texts(Liveness& graph, bool with_documentation) {
  Workspace& workspace = graph.wiring.workspace;
  std::vector<std::string_view> paths;
  std::vector<std::string> versions;
  for (const EditedFile& file : graph.program.edited()) {
    if (is_python(file.path) || file.old.empty()) continue;
    paths.push_back(file.path);
    versions.push_back(file.old);
  }
  std::vector<std::optional<std::string>> texts;
  if (!versions.empty()) texts = workspace.read_old(versions);
  for (const Module& module : graph.program.modules()) {
    if (base_name(module.path) != "setup.py") continue;
    paths.push_back(module.path);
    texts.push_back(workspace.read(module.path));
  }
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const auto voice = voice_of(graph, paths[i]);
    if (!texts[i] || !voice || (is_documentation(*voice) && !with_documentation)) continue;
    const std::string blob = extract_text_facts(*texts[i]);
    use_file(graph, paths[i], Facts(blob), *voice);
  }
}

// import_module(f"{package}.models")
void use_module_pattern(Liveness& graph, Site from, std::string_view pattern) {
  if (std::ranges::none_of(pattern, is_name_part)) return;
  const Program& program = graph.program;
  const std::string glob = concat("*", pattern);
  for (ModuleId id = 0; id < program.modules().size(); ++id) {
    if (program.module(id).has_file() && glob_match(glob, concat(".", program.module_name(id)))) {
      graph.edge(from, graph.module(id, Part::kHandled), Rule::kString);
    }
  }
}

}  // namespace

// A module that is named but never imported is there to be loaded, for hooks that we do not know.
void use_named_module(Liveness& graph, Site from, ModuleId module, Voice voice) {
  if (voice == Voice::kManual) {
    // As `automodule` lists them.
    for (const Definition& definition : graph.program.definitions_in(module)) {
      const SymbolId id = definition.symbol;
      if (definition.def->doc != 0 && definition.def->parent == kNone &&
          !is_private(graph.program.name(id)) && graph.is_listed(id) != false) {
        graph.edge(from, Liveness::symbol(id, Facet::kExposed), Rule::kString);
      }
    }
  }
  if (is_documentation(voice)) return;
  const bool is_loaded = voice == Voice::kProduction && graph.wiring.imports.is_orphan(module);
  graph.edge(from, graph.module(module, is_loaded ? Part::kWhole : Part::kHandled), Rule::kString);
}

void use_words(Liveness& graph, Site from, ModuleId module, std::string_view text, Voice voice) {
  for_each_run(text, is_dotted_name_part, [&](std::string_view run, std::size_t) {
    if (!is_identifier(run) && is_dotted_name(run) &&
        use_path(graph, from, graph.wiring.resolver.resolve_text(module, run), voice)) {
      return;
    }
    for_each_run(run, is_name_part,
                 [&](std::string_view word, std::size_t) { use_word(graph, from, word, voice); });
  });
}

void use_pattern(Liveness& graph, Site from, std::string_view pattern, std::uint32_t flags) {
  std::string glob(pattern);
  std::ranges::replace_if(
      glob, [](char c) { return c == kOwnModuleMark || c == kOwnPackageMark; }, '*');
  if (!is_dotted_pattern(glob)) return;
  if ((flags & Use::kModuleName) != 0) return use_module_pattern(graph, from, glob);
  // f"{package}.views.index" and f"visit_{kind}", but not f"{first}_{second}"
  const std::string_view last = last_part(last_part(glob, ':'), '.');
  if (!contains(last, '*')) return use_word(graph, from, last, Voice::kProduction);
  const bool is_affix = has_affix(last) && std::ranges::count_if(last, is_lower) > 1;
  if (is_affix || (flags & Use::kAttributeName) != 0) graph.to_fitting_attributes(from, last);
}

void use_namesakes(Liveness& graph, Site from, std::string_view dotted) {
  for_each_run(dotted, is_name_part, [&](std::string_view word, std::size_t) {
    const NameId name = graph.program.find_name(word);
    if (name == kNone) return;
    graph.edge(from, graph.attribute(name), Rule::kAttribute);
    for (const SymbolId id : graph.program.globals_named(name)) {
      if (graph.program.symbol(id).is_only(DefKind::kImport)) continue;
      graph.edge(from, Liveness::symbol(id), Rule::kName);
      if (graph.is_class(id)) graph.edge(from, graph.family(id, Facet::kAtLarge), Rule::kName);
    }
  });
}

void use_other_files(Liveness& graph, bool with_documentation) {
  for (NameId name = 0; name < graph.program.names().size(); ++name) {
    graph.edge({graph.word(name)}, graph.attribute(name));
    const SymbolId id = graph.sole_global(name);
    if (id == kNone) continue;
    graph.edge({graph.word(name)}, Liveness::symbol(id));
    if (graph.is_class(id)) graph.edge({graph.word(name)}, graph.family(id, Facet::kAtLarge));
  }
  std::vector<const SnapshotFile*> files;
  std::vector<Voice> voices;
  for (const SnapshotFile& file : graph.wiring.workspace.snapshot().files()) {
    if (is_python(file.path) && graph.program.find_module(file.path) != kNone) continue;
    const auto voice = voice_of(graph, file.path);
    if (!voice || (is_documentation(*voice) && !with_documentation)) continue;
    files.push_back(&file);
    voices.push_back(*voice);
  }
  const std::vector<Facts> facts = load_facts(graph.wiring.workspace, files);
  for (std::size_t i = 0; i < files.size(); ++i)
    use_file(graph, files[i]->path, facts[i], voices[i]);
  use_texts(graph, with_documentation);
}

}  // namespace gk
