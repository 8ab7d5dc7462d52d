#include "facts/vocabulary.hpp"

#include <initializer_list>
#include <utility>

#include "base/word_set.hpp"

namespace gk {
namespace {

template <class Value>
IdMap table(std::initializer_list<std::pair<Value, std::string_view>> rows) {
  IdMap map;
  for (const auto& [value, words] : rows) {
    for (const std::string_view word : split(words, ' ')) {
      map.insert(hash64(word), static_cast<std::uint32_t>(value));
    }
  }
  return map;
}

}  // namespace

std::optional<Power> power_of_name(std::string_view name) {
  static const IdMap powers = table<Power>({
      {Power::kStartsProcess,
       "subprocess Popen popen check_output check_call system execv execve execvp execl execlp "
       "spawnv spawnl posix_spawn pexpect create_subprocess_exec create_subprocess_shell "
       "executable script_runner runpytest runpytest_subprocess runpython load_entry_point"},
      {Power::kListsFiles, "glob iglob rglob iterdir listdir scandir walk copytree"},
      {Power::kImportsAnything,
       "iter_modules walk_packages spec_from_file_location SourceFileLoader run_path load_source"},
      {Power::kReadsSource, "getsource getsourcelines getsourcefile findsource getcomments"},
      {Power::kReadsDocstrings, "__doc__ getdoc pydoc render_doc get_docstring"},
      {Power::kRunsDoctests, "testmod testfile DocTestSuite DocFileSuite DocTestFinder"},
      {Power::kCopies,
       "pickle cPickle cloudpickle dill joblib shelve copy deepcopy copyreg multiprocessing "
       "ProcessPoolExecutor asdict astuple yaml jsonpickle dumps loads"},
      {Power::kListsSubclasses, "__subclasses__"},
      {Power::kUsesOwnFolder, "__file__"},
      {Power::kReadsAnnotations, "get_type_hints get_annotations __annotations__ annotation"},
  });
  const std::uint32_t found = powers.find(hash64(name));
  return found == IdMap::kAbsent ? std::nullopt : std::optional(static_cast<Power>(found));
}

std::uint32_t role_of_first_argument(std::string_view function) {
  static const IdMap roles = table<Use::Flag>({
      {Use::kPath,
       "open glob iglob rglob listdir scandir walk copytree with_name with_suffix files read_text "
       "read_binary open_text open_binary get_data resource_filename resource_string "
       "resource_stream chdir syspath_prepend run_path FileSystemLoader abspath realpath"},
      {Use::kModuleName,
       "import_module __import__ run_module import_string importorskip find_spec locate "
       "resolve_name autodiscover_tasks from_object"},
      {Use::kFixtureName, "usefixtures getfixturevalue lazy_fixture lf lfc fixture_ref"},
      {Use::kEnvironmentName, "getenv"},
      {Use::kLabel, "getLogger get_logger TypeVar ParamSpec NewType skip xfail warn print"},
      {Use::kWeak, "raises warns assertRaises assertRaisesRegex assertWarns suppress cast"},
  });
  const std::uint32_t found = roles.find(hash64(function));
  return found == IdMap::kAbsent ? 0 : found;
}

bool joins_paths(std::string_view function) {
  static const WordSet words("join joinpath Path PurePath PosixPath PurePosixPath");
  return words.has(function);
}

bool builds_container(std::string_view function) {
  static const WordSet words(
      "dict list set defaultdict OrderedDict deque Counter WeakSet WeakValueDictionary "
      "WeakKeyDictionary");
  return words.has(function);
}

bool is_container_mutator(std::string_view method) {
  static const WordSet words(
      "append appendleft add extend insert update setdefault remove discard clear pop sort "
      "reverse register __setitem__");
  return words.has(method);
}

}  // namespace gk
