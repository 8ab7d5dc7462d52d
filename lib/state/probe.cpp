#include "state/probe.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "project/pytest_command.hpp"
#include "project/workspace.hpp"
#include "state/arguments.hpp"
#include "state/checksum.hpp"

namespace gk {
namespace {

constexpr std::string_view kCommand = "the pytest command";
constexpr std::string_view kArguments = "pytest's options";
constexpr std::string_view kRoot = "pytest's rootdir";

// They pick the interpreter, or change how it and pytest behave.
constexpr std::array kVariables{"VIRTUAL_ENV",
                                "CONDA_PREFIX",
                                "PYENV_VERSION",
                                "UV_PYTHON",
                                "PYTHONPATH",
                                "PYTHONHOME",
                                "UV_PROJECT_ENVIRONMENT",
                                "PYTHONWARNINGS",
                                "PYTHONOPTIMIZE",
                                "PYTHONDEVMODE",
                                "PYTHONSAFEPATH",
                                "PYTHONUTF8",
                                "TZ",
                                "PYTEST_PLUGINS",
                                "DJANGO_SETTINGS_MODULE",
                                "PYTEST_DISABLE_PLUGIN_AUTOLOAD"};

constexpr std::array kMetadata{".dist-info", ".egg-info", ".egg-link", ".egg", ".pth"};
constexpr std::size_t kHashedBytes = std::size_t{4} << 20U;
constexpr std::uint64_t kLargestScript = 16384;

std::string measure_file(const std::string& path) {
  const auto status = file_status(path);
  if (!status || !status->is_file()) return "";
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string head;
  while (file.is_open() && head.size() < kHashedBytes && read_some(file.number(), head)) {
  }
  return concat(std::to_string(status->size), ":",
                std::to_string(crc32(std::string_view(head).substr(0, kHashedBytes))));
}

std::string measure_packages(const std::string& folder) {
  std::vector<std::string> names = list_folder(folder);
  std::erase_if(names, [](const std::string& name) {
    return std::ranges::none_of(kMetadata, [&](const char* end) { return name.ends_with(end); });
  });
  return std::to_string(crc32(join(names, "/")));
}

std::string measure_size(const std::string& path) {
  const auto status = file_status(path);
  return status ? std::to_string(status->size) : "";
}

}  // namespace

std::string Prober::hashed(std::string text) const {
  const std::string& top = workspace_.top();
  for (auto at = text.find(top); at != std::string::npos; at = text.find(top, at)) {
    text.replace(at, top.size(), "\x01");
  }
  return digest(text).hex();
}

std::string Prober::launch(std::string_view name) const {
  if (name == kRoot) return workspace_.root();
  if (name == kArguments) return join(users_arguments(begin_).outcomes, "\n");
  // A launcher script counts by its text, which names its interpreter; a program by its path.
  std::vector<std::string> argv = find_pytest(workspace_).argv;
  const auto status = file_status(argv.front());
  if (status && status->size <= kLargestScript) {
    const std::string script = read_file(argv.front()).value_or("");
    if (script.starts_with("#!")) argv.front() = script;
  }
  argv.push_back(
      workspace_.read(join_path(workspace_.root(), ".python-version")).value_or(std::string()));
  return join(argv, "\n");
}

Probe Prober::take(std::string_view kind, std::string_view name) const {
  Probe probe{std::string(kind), std::string(name)};
  const std::string path = resolve_path(workspace_.top(), name);
  if (kind == Probe::kLaunch) {
    probe.value = hashed(launch(name));
  } else if (kind == Probe::kVariable) {
    // The shell sets `_` anew for each stage.
    const char* value = name == "_" ? nullptr : std::getenv(probe.name.c_str());
    if (value != nullptr) probe.value = hashed(value);
  } else if (kind == Probe::kFile) {
    probe.value = measure_file(path);
  } else if (kind == Probe::kPackages) {
    probe.value = measure_packages(path);
  } else {
    probe.value = measure_size(path);
  }
  return probe;
}

std::vector<Probe> Prober::standard() const {
  std::vector<Probe> probes;
  for (const auto name : {kCommand, kArguments, kRoot})
    probes.push_back(take(Probe::kLaunch, name));
  for (const char* name : kVariables) probes.push_back(take(Probe::kVariable, name));
  return probes;
}

std::string Prober::filter() const {
  std::vector<std::string> words = users_arguments(begin_).filters;
  if (!begin_.shard.empty()) words.push_back("shard " + begin_.shard);
  const std::string start = relative_path(workspace_.top(), workspace_.location().cwd);
  if (start != workspace_.root()) words.push_back("in " + start);
  return words.empty() ? "" : hashed(join(words, "\n"));
}

record::Verdict new_key(const Workspace& workspace, const Probe& probe) {
  record::Verdict verdict{"new_key", "", probe.name, "the next run selects again"};
  if (probe.kind == Probe::kVariable) verdict.detail = "$" + probe.name;
  if (probe.kind == Probe::kPackages) verdict.detail = "the packages in " + probe.name;
  if (probe.kind == Probe::kInterpreter) verdict.detail = "the interpreter";
  if (probe.kind == Probe::kFile && !probe.name.starts_with('/')) {
    verdict.file = workspace.to_record_path(probe.name);
    verdict.detail = concat(verdict.file, ", which git ignores,");
    verdict.hint = "if no test reads it, add it to ignore-paths in [tool.gerenuk]";
  }
  verdict.detail += " changed since the last run";
  return verdict;
}

}  // namespace gk
