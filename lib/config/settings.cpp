#include "config/settings.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "config/document.hpp"

namespace gk {
namespace {

using Kind = ConfigValue::Kind;
using Strings = std::vector<std::string>;

// Reads the values of one table, and remembers which names it was asked for.
class TableReader {
 public:
  TableReader(const ConfigValue& table, std::string file, std::string folder)
      : table_(table), file_(std::move(file)), folder_(std::move(folder)) {
    if (table.kind != Kind::kTable) throw mistake(table, "must be a table");
  }

  void text(std::string_view name, std::string& field) {
    if (const auto* value = find(name, Kind::kString, "a string")) field = value->text;
  }

  void choice(std::string_view name, std::string& field, const Strings& choices) {
    const std::string wanted = concat("\"", join(choices, "\" or \""), "\"");
    const auto* value = find(name, Kind::kString, wanted);
    if (value == nullptr) return;
    if (!contains(choices, value->text)) throw mistake(*value, "must be " + wanted);
    field = value->text;
  }

  void flag(std::string_view name, bool& field) {
    if (const auto* value = find(name, Kind::kBool, "true or false")) field = value->text == "true";
  }

  void limit(std::string_view name, std::int64_t& field) {
    const auto* value = find(name, Kind::kInteger, "a whole number");
    if (value == nullptr) return;
    field = parse_integer(value->text).value_or(-1);
    if (field < 0) throw mistake(*value, "cannot be negative");
  }

  void list(std::string_view name, Strings& field) {
    known_.push_back(name);
    if (const auto* value = table_.find({name})) field = strings(*value);
  }

  void paths(std::string_view name, Strings& field) {
    list(name, field);
    for (std::string& path : field) path = resolve_path(folder_, path);
  }

  void links(std::string_view name, std::vector<FileLink>& field) {
    const auto* value = find(name, Kind::kTable, "a table of globs");
    if (value == nullptr) return;
    for (const ConfigValue& link : value->items) {
      field.push_back({resolve_path(folder_, link.key), strings(link)});
    }
  }

  void refuse_others() const {
    for (const ConfigValue& value : table_.items) {
      if (contains(known_, value.key)) continue;
      const std::string guess = did_you_mean(value.key, known_);
      throw mistake(value, "is not a setting of [tool.gerenuk]",
                    guess.empty() ? "the settings are " + join(known_, ", ") : guess);
    }
  }

  [[nodiscard]] Error mistake(const ConfigValue& value, const std::string& what,
                              const std::string& hint = "") const {
    return Error(concat(file_, ":", std::to_string(value.line), ": '", value.key, "' ", what),
                 hint);
  }

 private:
  const ConfigValue* find(std::string_view name, Kind kind, const std::string& wanted) {
    known_.push_back(name);
    const ConfigValue* value = table_.find({name});
    if (value != nullptr && value->kind != kind) throw mistake(*value, "must be " + wanted);
    return value;
  }

  [[nodiscard]] Strings strings(const ConfigValue& value) const {
    Strings found;
    for (const ConfigValue& item : value.items) {
      if (item.kind == Kind::kString && !item.text.empty()) found.push_back(item.text);
    }
    if (value.kind == Kind::kList && found.size() == value.items.size()) return found;
    const std::string items = join(split(value.text, ' '), "\", \"");
    throw mistake(value, "must be a list of strings, none empty",
                  value.kind == Kind::kString ? concat("write it as [\"", items, "\"]") : "");
  }

  const ConfigValue& table_;
  std::string file_;
  std::string folder_;  // of the file, relative to the top
  std::vector<std::string_view> known_;
};

void read_settings(TableReader& reader, Settings& settings) {
  reader.text("base", settings.base);
  reader.list("pytest-command", settings.pytest_command);
  reader.paths("ignore-paths", settings.ignore_paths);
  reader.list("ignore-decorators", settings.ignore_decorators);
  reader.paths("source-dirs", settings.source_dirs);
  reader.links("links", settings.links);
  reader.list("audit-ignore", settings.audit_ignore);
  reader.choice("granularity", settings.granularity, {"symbol", "module"});
  reader.choice("order", settings.order, {"foundations", "pytest"});
  reader.choice("references", settings.references, {"index", "tyf"});
  reader.flag("learn", settings.learn);
  reader.flag("plugin", settings.plugin);
  reader.limit("max-depth", settings.max_depth);
  reader.limit("max-symbols", settings.max_symbols);
  reader.limit("budget-ms", settings.budget_ms);
  reader.refuse_others();
}

Settings settings_in(const ConfigValue& document, const std::string& top,
                     const std::string& folder) {
  const std::string file = resolve_path(top, join_path(folder, "pyproject.toml"));
  Settings settings;
  if (const ConfigValue* table = document.find({"tool", "gerenuk"})) {
    TableReader reader(*table, file, folder);
    read_settings(reader, settings);
    for (const std::string& path : settings.source_dirs) {
      if (file_status(resolve_path(top, path))) continue;
      throw reader.mistake(*table->find({"source-dirs"}),
                           concat("names ", path, ", which does not exist"));
    }
  }
  const ConfigValue* rut = document.find({"tool", "rut"});
  if (rut != nullptr && settings.source_dirs.empty()) {
    TableReader(*rut, file, folder).paths("source_dirs", settings.source_dirs);
  }
  return settings;
}

}  // namespace

Settings Settings::load(const std::string& top, const std::string& root) {
  for (std::string folder = relative_path(top, root);; folder = concat(folder_of(folder))) {
    const auto document = read_config(resolve_path(top, join_path(folder, "pyproject.toml")));
    if (document && (document->find({"tool", "gerenuk"}) != nullptr ||
                     document->find({"tool", "rut"}) != nullptr)) {
      return settings_in(*document, top, folder);
    }
    if (folder.empty()) return {};
  }
}

bool Settings::ignores(std::string_view path) const {
  return std::ranges::any_of(ignore_paths,
                             [&](const std::string& glob) { return setting_matches(glob, path); });
}

bool FileLink::covers(std::string_view path) const { return setting_matches(glob, path); }

bool Settings::is_linked(std::string_view path) const {
  return std::ranges::any_of(links, [&](const FileLink& link) { return link.covers(path); });
}

bool Settings::analyses(std::string_view path) const {
  const auto holds = [&](const std::string& folder) { return is_within(path, folder); };
  return source_dirs.empty() || std::ranges::any_of(source_dirs, holds);
}

bool setting_matches(std::string_view glob, std::string_view path) {
  if (is_within(path, glob) || glob_match(glob, path) || glob_match(concat(glob, "/*"), path)) {
    return true;
  }
  const std::size_t stars = glob.find("**/");
  return stars != std::string_view::npos &&
         setting_matches(concat(glob.substr(0, stars), glob.substr(stars + 3)), path);
}

}  // namespace gk
