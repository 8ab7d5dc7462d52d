// The project's modules and symbols, under integer ids.
//
// A changed file contributes its old definitions beside its new ones, so that whatever a test
// reached before the edit, or reaches after it, is in the one program. All the definitions of a
// name in one scope are one symbol. Where the edit left the outline as it was, the two versions may
// be merged into one.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/id_map.hpp"
#include "facts/facts.hpp"
#include "project/workspace.hpp"
#include "sources/layout.hpp"

namespace gk {

using ModuleId = std::uint32_t;
using SymbolId = std::uint32_t;
using NameId = std::uint32_t;

// A file that the change touches. `old` is as in its `file` record.
struct EditedFile {
  std::string path;
  std::string old;
};

// A Python file, or a folder of them without __init__.py.
struct Module {
  std::string_view path;        // the file, or that folder
  std::string_view folder;      // where its relative imports start
  ModuleId parent = kNone;      // the module for the folder around it
  ModuleId twin = kNone;        // x.py beside x/
  ModuleId next_named = kNone;  // with the same last name
  SymbolId self = kNone;        // its kModule definition
  SymbolId first_member = kNone;
  std::uint32_t first_unit = 0;
  std::uint32_t end_unit = 0;
  bool is_package = false;  // it may have submodules
  bool is_in_package =
      false;               // a folder above it has an __init__.py, and no import root lies between
  bool exists = false;     // its file does, after the change
  bool is_edited = false;  // and not merged: its names may mean other things than before
  bool is_merged = false;  // with its earlier version, which has the same outline
  bool is_test_file = false;  // pytest collects it
  bool is_test_code = false;  // that, a conftest, or anything in a test folder
  bool is_opaque = false;

  [[nodiscard]] bool has_file() const { return first_unit != end_unit; }
};

// One version of a module's file.
struct Unit {
  Facts facts;
  ModuleId module = kNone;
  std::uint32_t first_definition = 0;
  bool is_old = false;
};

struct Definition {
  const Def* def = nullptr;
  const Unit* unit = nullptr;
  SymbolId symbol = kNone;
  std::uint32_t next = kNone;  // of the same symbol
  // Some rule has asked for its uses, so edges anywhere may rest on its inner ones.
  mutable bool is_inspected = false;

  [[nodiscard]] std::span<const Use> uses() const {
    std::atomic_ref(is_inspected).store(true, std::memory_order_relaxed);
    return unit->facts.uses(*def);
  }
  // A rule that needs no more than these leaves the kept graph good after an edit to the body.
  [[nodiscard]] std::span<const Use> outline_uses() const { return unit->facts.outline_uses(*def); }
  [[nodiscard]] std::string_view text(const Use& use) const { return unit->facts.text(use); }
  [[nodiscard]] ModuleId module() const { return unit->module; }
  [[nodiscard]] bool runs_at_import() const {
    return !def->has(Def::kTypingOnly | Def::kMainOnly) && def->kind != DefKind::kDoctest;
  }
};

// The "alias" of @register("alias") or @register(name="alias"); "" for any other use.
std::string_view registry_key(const Definition& definition, const Use& use);

struct Symbol {
  NameId name = kNone;
  ModuleId module = kNone;
  SymbolId parent = kNone;  // its class
  std::uint32_t first_definition = kNone;
  SymbolId first_member = kNone;
  SymbolId next_member = kNone;  // of its class or module, in the order of the source
  SymbolId next_named = kNone;   // the next module-level symbol with this name
  ModuleId submodule = kNone;    // a package binds each of its submodules
  std::uint16_t kinds = 0;
  bool exists = false;  // after the change

  [[nodiscard]] bool is(DefKind kind) const { return (kinds >> static_cast<int>(kind) & 1U) != 0; }
  [[nodiscard]] bool is_bound_by_name() const {
    return is(DefKind::kFunction) || is(DefKind::kClass) || is(DefKind::kVariable) ||
           is(DefKind::kImport) || submodule != kNone;
  }
  [[nodiscard]] bool is_only(DefKind kind) const { return kinds == 1U << static_cast<int>(kind); }
};

// A linked list through one field of a table's rows.
template <class Row, std::uint32_t Row::*kNext, bool kYieldsRows>
struct Chain {
  const std::vector<Row>* rows;
  std::uint32_t at;

  [[nodiscard]] Chain begin() const { return *this; }
  [[nodiscard]] std::uint32_t end() const { return kNone; }
  bool operator!=(std::uint32_t end) const { return at != end; }
  void operator++() { at = (*rows)[at].*kNext; }
  decltype(auto) operator*() const {
    if constexpr (kYieldsRows) {
      return (*rows)[at];
    } else {
      return std::uint32_t{at};
    }
  }
};

enum class Versions : std::uint8_t { kMerged, kApart };

class Program {
 public:
  Program(Workspace& workspace, std::vector<EditedFile> edited,
          Versions versions = Versions::kMerged);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const std::vector<EditedFile>& edited() const { return edited_; }
  [[nodiscard]] const std::vector<Module>& modules() const { return modules_; }
  [[nodiscard]] const std::vector<Unit>& units() const { return units_; }
  [[nodiscard]] const std::vector<Symbol>& symbols() const { return symbols_; }
  [[nodiscard]] const std::vector<Definition>& definitions() const { return definitions_; }
  [[nodiscard]] const std::vector<std::string_view>& names() const { return names_; }
  // The first and last letter of each name, for a search by affix to scan without leaving the
  // cache.
  [[nodiscard]] const std::vector<std::pair<char, char>>& name_ends() const { return name_ends_; }
  [[nodiscard]] const Module& module(ModuleId id) const { return modules_[id]; }
  [[nodiscard]] const Symbol& symbol(SymbolId id) const { return symbols_[id]; }
  [[nodiscard]] std::string_view name(SymbolId id) const { return names_[symbols_[id].name]; }

  // Each of these is kNone where there is none.
  [[nodiscard]] NameId find_name(std::string_view name) const {
    return name_ids_.find(hash64(name));
  }
  [[nodiscard]] ModuleId find_module(std::string_view path) const {
    return paths_.find(hash64(path));
  }
  [[nodiscard]] SymbolId find_global(ModuleId module, NameId name) const;
  [[nodiscard]] SymbolId find_member(SymbolId owner, NameId name) const;
  [[nodiscard]] SymbolId find_qualified(ModuleId module, std::string_view qualname) const;
  [[nodiscard]] SymbolId find_doctest(ModuleId module, std::string_view qualname) const;
  [[nodiscard]] SymbolId guard_of(const Definition& definition) const;

  [[nodiscard]] Chain<Definition, &Definition::next, true> definitions(SymbolId id) const {
    return {&definitions_, symbols_[id].first_definition};
  }
  [[nodiscard]] std::span<const Definition> definitions_in(ModuleId id) const;
  [[nodiscard]] Chain<Symbol, &Symbol::next_member, false> members(SymbolId owner) const {
    return {&symbols_, symbols_[owner].first_member};
  }
  [[nodiscard]] Chain<Symbol, &Symbol::next_member, false> globals(ModuleId id) const {
    return {&symbols_, modules_[id].first_member};
  }
  [[nodiscard]] Chain<Symbol, &Symbol::next_named, false> globals_named(NameId name) const {
    return {&symbols_, first_named_[name]};
  }

  [[nodiscard]] Chain<Module, &Module::next_named, false> modules_named(
      std::string_view name) const {
    return {&modules_, module_names_.find(hash64(name))};
  }

  // Whether any of a symbol's definitions has one of these Def::Flag bits.
  [[nodiscard]] bool has(SymbolId id, std::uint32_t flags) const;
  // Whether `test(definition, use)` holds for any use of any of them.
  template <class Test>
  [[nodiscard]] bool any_use(SymbolId id, const Test& test) const {
    for (const Definition& definition : definitions(id)) {
      for (const Use& use : definition.uses()) {
        if (test(definition, use)) return true;
      }
    }
    return false;
  }
  [[nodiscard]] std::uint32_t line(SymbolId id) const;
  [[nodiscard]] std::string module_name(ModuleId id) const;
  [[nodiscard]] std::string qualname(SymbolId id) const;
  // "module.path:Qual.name"
  [[nodiscard]] std::string full_name(SymbolId id) const;

 private:
  void add_files(Workspace& workspace);
  void add_old_files(Workspace& workspace, Versions versions);
  bool merge(Unit& unit, const Facts& old);
  void describe_modules(const PytestConfig& pytest);
  ModuleId add_module(std::string_view path, bool is_folder);
  NameId add_name(std::string_view name);
  void add_symbols(const Unit& unit);
  SymbolId add_symbol(ModuleId module, SymbolId parent, std::string_view name, bool is_bound);
  void bind_submodules();
  void list_members();

  Layout layout_;
  std::vector<EditedFile> edited_;
  std::vector<Module> modules_;
  std::vector<Unit> units_;
  std::deque<std::string> merged_facts_;
  std::vector<Symbol> symbols_;
  std::vector<Definition> definitions_;
  std::vector<std::string_view> names_;
  std::vector<std::pair<char, char>> name_ends_;
  std::vector<SymbolId> first_named_;
  IdMap paths_;  // files and folders
  IdMap module_names_;
  IdMap name_ids_;
  std::vector<IdMap> scoped_;  // by module, so that linking one stays in the CPU cache
};

}  // namespace gk
