#include "plan/plugin_files.hpp"

#include <algorithm>
#include <array>

#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "stream/json.hpp"

namespace gk {
namespace {

struct Source {
  std::string_view name;
  std::string_view text;
};

// clang-format off
constexpr std::array kSources{
    Source{"__init__.py",
#include "plugin/__init__.py.inc"
    },
    Source{"accounts.py",
#include "plugin/accounts.py.inc"
    },
    Source{"charges.py",
#include "plugin/charges.py.inc"
    },
    Source{"children.py",
#include "plugin/children.py.inc"
    },
    Source{"journal.py",
#include "plugin/journal.py.inc"
    },
    Source{"order.py",
#include "plugin/order.py.inc"
    },
    Source{"plan.py",
#include "plugin/plan.py.inc"
    },
    Source{"probes.py",
#include "plugin/probes.py.inc"
    },
    Source{"recorder.py",
#include "plugin/recorder.py.inc"
    },
    Source{"recording.py",
#include "plugin/recording.py.inc"
    },
    Source{"selection.py",
#include "plugin/selection.py.inc"
    },
    Source{"shortcut.py",
#include "plugin/shortcut.py.inc"
    },
    Source{"watched.py",
#include "plugin/watched.py.inc"
    },
};
// clang-format on

// A running pytest may still need its plan, to replace an xdist worker.
constexpr std::size_t kPlansKept = 16;

bool ensure_file(const std::string& path, std::string_view text) {
  return read_file(path) == text || write_atomically(path, text);
}

void remove_old_plans(const std::string& folder) {
  const std::vector<std::string> names = list_folder(folder);
  if (names.size() <= 2 * kPlansKept) return;
  std::vector<std::pair<std::int64_t, std::string>> plans;
  for (const std::string& name : names) {
    const std::string path = join_path(folder, name);
    if (const auto status = file_status(path)) plans.emplace_back(status->modified, path);
  }
  std::ranges::sort(plans, std::greater());
  for (std::size_t i = kPlansKept; i < plans.size(); ++i) remove_file(plans[i].second);
}

}  // namespace

std::optional<std::string> install_plugin(const std::string& cache_folder) {
  std::string all;
  for (const Source& source : kSources) all += source.text;
  const std::string folder = concat(cache_folder, "/plugin/", digest(all).hex().substr(0, 12));
  const bool written = std::ranges::all_of(kSources, [&](const Source& source) {
    return ensure_file(concat(folder, "/", kPluginModule, "/", source.name), source.text);
  });
  return written ? std::optional(folder) : std::nullopt;
}

std::optional<std::string> write_plan(const std::string& cache_folder, const Plan& plan) {
  const std::string text = to_json(plan);
  const std::string folder = cache_folder + "/plans";
  const std::string path = concat(folder, "/", digest(text).hex().substr(0, 16), ".json");
  remove_old_plans(folder);
  return write_atomically(path, text) ? std::optional(path) : std::nullopt;
}

}  // namespace gk
