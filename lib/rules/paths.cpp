// From strings to files. We do not know where a path starts from, so it matches by suffix.
#include <algorithm>

#include "base/text.hpp"
#include "change/file_kinds.hpp"
#include "facts/names.hpp"
#include "rules/rules.hpp"
#include "sources/facts_cache.hpp"

namespace gk {
namespace {

// Without its scheme, and any leading or trailing slashes and dots.
std::string_view plain_path(std::string_view text) {
  text = last_part(text, ':');
  while (text.starts_with('/') || text.starts_with("./") || text.starts_with("../") ||
         text.starts_with("*/") || text.starts_with("**/")) {
    text = cut(text, '/').second;
  }
  while (text.ends_with('/')) text.remove_suffix(1);
  return text;
}

bool ends_with_parts(std::string_view path, std::string_view tail) {
  return path.ends_with(tail) &&
         (path.size() == tail.size() || path[path.size() - tail.size() - 1] == '/');
}

bool in_test_code(const Wiring& wiring, const Mention& mention) {
  return mention.module != kNone && wiring.program.module(mention.module).is_test_code;
}

// Such as one that builds the documentation. Tests seldom run it, and it may name folders of prose
// that take longer to read than the project does to link.
bool is_loose_script(const Wiring& wiring, ModuleId id) {
  if (id == kNone) return false;
  const Module& module = wiring.program.module(id);
  return !module.is_in_package && !module.is_test_code && is_incidental(module.path) &&
         wiring.imports.is_orphan(id);
}

// Code that can import by a computed name, or start a process, may run the Python that it names.
void wire_if_runnable(Wiring& wiring, Site from, NodeId code) {
  for (const Power power : {Power::kImportsAnything, Power::kStartsProcess}) {
    wiring.gate(from, wiring.power(power), code, Rule::kFile);
  }
}

void wire_folder(Wiring& wiring, FileNodes& files, const Mention& mention, FileNodes::Id id,
                 bool is_path) {
  const std::string_view path = files.entries()[id].path;
  if (!is_path) {
    if (!wiring.program.layout().is_package(path))
      wiring.edge(mention.site, files.use(id, Access::kMaybe), Rule::kFile);
    return;
  }
  // A package's name says little of which data in it is read, and the project's own code has no
  // business in the tests' folders.
  const bool is_foreign =
      !in_test_code(wiring, mention) && !test_folder_of(concat(path, "/")).empty();
  const bool is_in_data = mention.definition == nullptr;
  const bool is_import_root = wiring.program.layout().is_import_root(path);
  const bool is_vague =
      is_foreign || is_in_data || is_import_root || is_loose_script(wiring, mention.module);
  wiring.edge(mention.site, files.use(id, is_vague ? Access::kMaybe : Access::kNamed), Rule::kFile);
  const NodeId modules = files.modules_below(id);
  if (modules == kNoNode || is_foreign || is_in_data) return;
  wiring.gate(mention.site, wiring.power(Power::kListsFiles), files.sources_below(id),
              Rule::kSource);
  if (!is_import_root) wire_if_runnable(wiring, mention.site, modules);
}

// Alone, "app.py" is more often a file that a test writes than a package's module of that name.
bool bare_name_may_mean(const Wiring& wiring, const Mention& mention, std::string_view path) {
  if ((mention.flags & Use::kPath) == 0) return false;
  const bool is_beside =
      mention.module != kNone && wiring.program.module(mention.module).folder == folder_of(path);
  return (is_beside && base_name(path) != "__init__.py") || in_test_code(wiring, mention);
}

void wire_source(Wiring& wiring, FileNodes& files, const Mention& mention, FileNodes::Id id,
                 bool has_folder) {
  const std::string_view path = files.entries()[id].path;
  const ModuleId module = wiring.program.find_module(path);
  const bool is_script = module == kNone || (!wiring.program.module(module).is_in_package &&
                                             !wiring.program.module(module).is_package);
  if (!is_script && !has_folder && !bare_name_may_mean(wiring, mention, path)) return;
  wiring.edge(mention.site, files.node(id, Access::kMaybe), Rule::kSource);
  if (module == kNone || wiring.program.module(module).is_test_file) return;
  const NodeId whole = wiring.module(module, Aspect::kWhole);
  if (is_script || wiring.imports.is_orphan(module)) {
    wiring.edge(mention.site, whole, Rule::kFile);
  } else {
    wire_if_runnable(wiring, mention.site, whole);
  }
}

// The package or test folder around the code: a bare "*.json" most likely means files in there.
std::string_view neighbourhood(const Wiring& wiring, ModuleId id) {
  const Module& module = wiring.program.module(id);
  if (!test_folder_of(module.path).empty()) return test_folder_of(module.path);
  const std::string_view base = wiring.program.layout().base_folder(module.path);
  return module.folder.substr(0, module.folder.find('/', base.size() + 1));
}

void wire_namesakes(Wiring& wiring, FileNodes& files, const Mention& mention,
                    std::string_view path) {
  const bool has_folder = contains(path, '/');
  const bool is_path = (mention.flags & Use::kPath) != 0 ||
                       (contains(mention.text, '/') && !mention.text.starts_with('/'));
  for (const FileNodes::Id id : files.named(base_name(path))) {
    const FileNodes::Entry& entry = files.entries()[id];
    const bool matches = ends_with_parts(entry.path, path) || ends_with_parts(path, entry.path);
    if (entry.is_folder) {
      if (matches) wire_folder(wiring, files, mention, id, is_path);
    } else if (is_python(entry.path)) {
      if (matches) wire_source(wiring, files, mention, id, has_folder);
    } else if (matches || mention.text.starts_with('/')) {
      // A URL may lead to a file under another folder.
      const bool is_sure = matches && (is_path || contains(path, '.'));
      const Access access = is_sure ? Access::kNamed : Access::kMaybe;
      wiring.edge(mention.site, files.use(id, access), Rule::kFile);
    }
  }
}

// Such as "en" or "templates", in a project of many apps: all their mentions share one node.
bool has_many_namesakes(const FileNodes& files, std::string_view path) {
  constexpr int kMany = 4;
  int count = 0;
  for ([[maybe_unused]] const FileNodes::Id id : files.named(base_name(path))) {
    if (++count == kMany) return true;
  }
  return false;
}

// All of a mention, but its text, that decides which files it names.
std::uint64_t setting_of(const Wiring& wiring, const Mention& mention) {
  const bool is_path = (mention.flags & Use::kPath) != 0;
  std::uint64_t setting = is_path && is_python(plain_path(mention.text)) ? mention.module : 0;
  for (const bool trait : {is_path, mention.definition == nullptr, in_test_code(wiring, mention),
                           is_loose_script(wiring, mention.module)})
    setting = setting * 2 + (trait ? 1 : 0);
  return setting;
}

}  // namespace

void wire_path(Wiring& wiring, FileNodes& files, const Mention& mention) {
  const std::string_view path = plain_path(mention.text);
  if (!has_many_namesakes(files, path)) {
    wire_namesakes(wiring, files, mention, path);
  } else {
    const std::uint64_t key =
        key_of(Extra::kPath, hash64(mention.text), setting_of(wiring, mention));
    const bool is_new = wiring.find_extra(key) == kNoNode;
    Mention shared = mention;
    shared.site = {wiring.extra(key)};
    wiring.edge(mention.site, shared.site.node, Rule::kPart);
    if (is_new) wire_namesakes(wiring, files, shared, path);
  }
  // with_suffix(".golden"), name.endswith(".sql")
  if (mention.definition != nullptr && path.starts_with('.') && is_identifier(path.substr(1))) {
    const std::string glob = concat("*", path);
    wire_glob(wiring, files,
              {mention.site, glob, mention.flags, mention.module, mention.definition});
  }
}

void wire_glob(Wiring& wiring, FileNodes& files, const Mention& mention) {
  const std::string_view glob = plain_path(mention.text);
  const std::string_view extension = last_part(base_name(glob), '.');
  const std::string_view folder = folder_of(glob.substr(0, glob.find_first_of("*?[")));
  if (!contains(base_name(glob), '.') || !std::ranges::all_of(extension, is_name_part)) {
    Mention around = mention;
    around.text = folder;
    around.flags |= Use::kPath;
    if (!folder.empty()) wire_path(wiring, files, around);
    return;
  }
  const std::string_view near = folder.empty() ? neighbourhood(wiring, mention.module) : "";
  const bool is_python_glob = extension == "py";
  const bool is_any_python = is_python_glob && folder.empty();
  if (is_any_python && !in_test_code(wiring, mention)) return;
  const bool is_loose = is_loose_script(wiring, mention.module);
  const std::uint64_t key = key_of(Extra::kGlob, hash64(glob), hash64(near, is_loose ? 1 : 0));
  const bool is_new = wiring.find_extra(key) == kNoNode;
  const NodeId matches = wiring.extra(key);
  const NodeId condition = is_any_python ? wiring.power(Power::kListsFiles) : kNoNode;
  wiring.gate(mention.site, condition, matches, Rule::kFile);
  if (!is_new) return;
  const Mention shared{{matches}, glob, mention.flags, mention.module, mention.definition};
  const std::string tail = concat("*/", glob);
  for (const FileNodes::Id id : files.with_extension(extension)) {
    const std::string_view path = files.entries()[id].path;
    if (!glob_match(tail, concat("/", path))) continue;
    if (is_python_glob && !folder.empty()) {
      wire_source(wiring, files, shared, id, /*has_folder=*/true);
    } else {
      const bool is_sure = is_within(path, near) && !is_python_glob && !is_loose;
      wiring.edge({matches}, files.use(id, is_sure ? Access::kNamed : Access::kMaybe), Rule::kFile);
    }
  }
}

void wire_own_folder(Wiring& wiring, FileNodes& files, Site from, ModuleId module) {
  const Module& own = wiring.program.module(module);
  const FileNodes::Id folder = files.find(own.folder);
  wiring.gate(from, wiring.power(Power::kListsFiles), files.use(folder, Access::kMaybe),
              Rule::kFile);
  if (!own.is_test_code) return;
  // test_cart.py and test_cart.json, or test_cart/
  const std::string_view stem = cut(base_name(own.path), '.').first;
  for (auto id = files.entries()[folder].first_child; id != kNone;
       id = files.entries()[id].next_child) {
    const FileNodes::Entry& entry = files.entries()[id];
    if (!is_python(entry.path) && cut(base_name(entry.path), '.').first == stem) {
      wiring.edge(from, files.use(id, Access::kRead), Rule::kFile);
    }
  }
}

}  // namespace gk
