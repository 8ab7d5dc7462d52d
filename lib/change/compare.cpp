#include "change/compare.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace gk {
namespace {

std::string qualified_name(const Facts& facts, const Def& def) {
  if (def.parent == kNone) return std::string(facts.name(def));
  return concat(qualified_name(facts, facts.defs()[def.parent]), ".", facts.name(def));
}

std::string kind_name(const Def& def) {
  switch (def.kind) {
    case DefKind::kModule:
      return "module";
    case DefKind::kFunction:
      return def.parent == kNone ? "function" : "method";
    case DefKind::kClass:
      return "class";
    case DefKind::kVariable:
      return "variable";
    case DefKind::kImport:
    case DefKind::kStar:
      return "import";
    default:
      return "statement";
  }
}

// All the definitions of one name.
struct Summary {
  std::string qualname;
  const Def* first = nullptr;
  std::uint64_t head = 0;
  std::uint64_t signature = 0;
  std::uint64_t body = 0;
  std::uint64_t loads = 0;
  std::uint64_t doc = 0;
  std::uint64_t last_head = 0;
  std::uint64_t position = 0;  // what runs before it
};

struct Outline {
  std::vector<Summary> symbols;
  std::unordered_map<std::string, std::size_t> by_name;
  std::vector<std::pair<std::size_t, const Def*>> sequence;  // with each one's symbol
  bool has_star = false;

  explicit Outline(const Facts& facts) {
    for (const Def& def : facts.defs()) {
      if (def.kind == DefKind::kDoctest) continue;
      std::string name = qualified_name(facts, def);
      const auto [found, is_new] = by_name.emplace(name, symbols.size());
      if (is_new) symbols.push_back({std::move(name), &def});
      Summary& symbol = symbols[found->second];
      // One more `import a.b` beside `import a.c` leaves `a` as it was.
      const bool is_repeat = def.kind == DefKind::kImport && def.head == symbol.last_head;
      if (!is_repeat) symbol.head = mix(mix(symbol.head, def.head), static_cast<int>(def.kind));
      symbol.last_head = def.head;
      symbol.signature = mix(symbol.signature, def.signature);
      std::uint64_t& runs = def.kind == DefKind::kImport ? symbol.loads : symbol.body;
      runs = mix(runs, def.body);
      symbol.doc = mix(symbol.doc, def.doc);
      has_star |= def.kind == DefKind::kStar;
      sequence.emplace_back(found->second, &def);
    }
  }

  [[nodiscard]] const Summary* find(const std::string& name) const {
    const auto found = by_name.find(name);
    return found == by_name.end() ? nullptr : &symbols[found->second];
  }
};

// Functions and imports bind a name and little else, so only what they pass matters.
bool keeps_order(const Def& def) {
  return def.kind != DefKind::kImport &&
         (def.kind != DefKind::kFunction || def.has(Def::kEvaluates));
}

// The indexes that are not part of a longest increasing run.
std::vector<std::size_t> out_of_order(const std::vector<std::size_t>& values) {
  std::vector<std::size_t> tails;
  std::vector<std::size_t> previous(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto at =
        std::ranges::lower_bound(tails, values[i], {}, [&](auto j) { return values[j]; });
    previous[i] = at == tails.begin() ? values.size() : *(at - 1);
    if (at == tails.end()) {
      tails.push_back(i);
    } else {
      *at = i;
    }
  }
  std::vector<std::size_t> moved;
  std::size_t kept = tails.empty() ? values.size() : tails.back();
  for (std::size_t i = values.size(); i-- > 0;) {
    if (i == kept) {
      kept = previous[i];
    } else {
      moved.push_back(i);
    }
  }
  return moved;
}

// The symbols of `after` whose definitions, among those that `counts` accepts, changed places.
std::vector<bool> reordered(const Outline& before, const Outline& after,
                            bool (*counts)(const Def&)) {
  std::vector<std::vector<std::size_t>> places(before.symbols.size());
  for (std::size_t i = before.sequence.size(); i-- > 0;) {
    if (counts(*before.sequence[i].second)) places[before.sequence[i].first].push_back(i);
  }
  std::vector<std::size_t> old_places;
  std::vector<std::size_t> symbols;
  for (const auto& [symbol, def] : after.sequence) {
    const Summary* old = counts(*def) ? before.find(after.symbols[symbol].qualname) : nullptr;
    if (old == nullptr) continue;
    auto& left = places[old - before.symbols.data()];
    if (left.empty()) continue;
    old_places.push_back(left.back());
    left.pop_back();
    symbols.push_back(symbol);
  }
  std::vector<bool> moved(after.symbols.size());
  for (const std::size_t i : out_of_order(old_places)) moved[symbols[i]] = true;
  return moved;
}

// A symbol's position is the set of statements before it that both versions run.
void set_positions(Outline& own, const Outline& other) {
  std::uint64_t passed = 0;
  std::uint64_t bound = 0;  // in a cycle, an import sees only the names before it
  for (const auto& [index, def] : own.sequence) {
    Summary& symbol = own.symbols[index];
    if (def != symbol.first) continue;
    const bool is_import = def->kind == DefKind::kImport;
    symbol.position = is_import ? bound : passed;
    if (is_import || other.find(symbol.qualname) == nullptr) continue;
    const std::uint64_t name = hash64(symbol.qualname);
    bound += name;
    if (def->has(Def::kEvaluates)) passed += name;
  }
}

bool is_function(const Summary& symbol) { return symbol.first->kind == DefKind::kFunction; }

}  // namespace

std::vector<Difference> compare(const Facts& before_facts, const Facts& after_facts) {
  Outline before(before_facts);
  Outline after(after_facts);
  const std::vector<bool> statement_moved = reordered(before, after, keeps_order);
  const std::vector<bool> import_moved = reordered(before, after, [](const Def& def) {
    return def.kind == DefKind::kImport || def.kind == DefKind::kStar;
  });
  set_positions(before, after);
  set_positions(after, before);

  std::vector<Difference> differences;
  const auto add = [&](const Summary& symbol, const char* status, const char* part) {
    differences.push_back(
        {symbol.qualname, kind_name(*symbol.first), status, part, symbol.first->line});
  };
  for (std::size_t i = 0; i < after.symbols.size(); ++i) {
    const Summary& now = after.symbols[i];
    const Summary* old = before.find(now.qualname);
    if (old == nullptr) {
      add(now, "added", "");
      continue;
    }
    const bool is_import = now.first->kind == DefKind::kImport;
    const bool moved = statement_moved[i] || import_moved[i] ||
                       (!keeps_order(*now.first) && now.position != old->position);
    // A star may overwrite any name, so beside one every move can change a binding.
    const bool move_rebinds = moved && (after.has_star || !(is_import || is_function(now)));
    if (now.head != old->head || move_rebinds) {
      add(now, "modified", "");
      continue;
    }
    if (moved || now.loads != old->loads) add(now, "moved", "");
    if (now.signature != old->signature) {
      add(now, "modified", "signature");
    } else if (now.body != old->body) {
      add(now, "modified", "body");
    }
    if (now.doc != old->doc) add(now, "modified", "docstring");
  }
  for (const Summary& old : before.symbols) {
    if (after.find(old.qualname) == nullptr) add(old, "deleted", "");
  }
  return differences;
}

}  // namespace gk
