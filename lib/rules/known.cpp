#include "rules/known.hpp"

#include "base/word_set.hpp"
#include "facts/names.hpp"

namespace gk {

DecoratorKind kind_of_decorator(std::string_view name) {
  static const WordSet plain(
      "builtins functools contextlib abc typing typing_extensions dataclasses enum types reprlib "
      "warnings pytest _pytest pytest_asyncio unittest mock freezegun time_machine responses "
      "cached_property cachetools tenacity backoff numba deprecated flaky "
      "werkzeug.utils.cached_property django.utils django.views.decorators django.test "
      "django.contrib.auth.decorators django.db.transaction");
  static const WordSet inspects(
      "click rich_click attr attrs pydantic hypothesis beartype typeguard");
  if (plain.covers(name)) return DecoratorKind::kPlain;
  return inspects.covers(name) ? DecoratorKind::kInspects : DecoratorKind::kRegisters;
}

BaseKind kind_of_base(std::string_view name) {
  static const WordSet fields(
      "enum typing.NamedTuple typing.TypedDict typing_extensions.NamedTuple "
      "typing_extensions.TypedDict collections.namedtuple");
  static const WordSet plain(
      "abc typing.Generic typing_extensions.Generic contextlib threading.local");
  static const WordSet containers("builtins collections typing typing_extensions weakref");
  static const WordSet test_cases("unittest.TestCase unittest.IsolatedAsyncioTestCase");
  if (name == "typing.Protocol" || name == "typing_extensions.Protocol") return BaseKind::kProtocol;
  if (fields.covers(name)) return BaseKind::kFields;
  if (test_cases.has(name)) return BaseKind::kTestCase;
  if (plain.covers(name) || name == "builtins.type" || name == "builtins.object") {
    return BaseKind::kPlain;
  }
  return containers.covers(name) ? BaseKind::kContainer : BaseKind::kOpen;
}

bool makes_fields(std::string_view decorator) { return decorator.starts_with("dataclasses."); }

bool makes_abstract(std::string_view decorator) { return decorator.starts_with("abc."); }

bool is_cache_decorator(std::string_view name) {
  const std::string_view last = last_part(name, '.');
  return has_substring(last, "cache") || has_substring(last, "memo") ||
         has_substring(last, "lazy") || last == "reify" || last == "once";
}

bool is_compiler(std::string_view decorator) {
  static const WordSet compilers("numba jax torch tensorflow triton taichi cython warp");
  return compilers.covers(decorator) || decorator.ends_with("jit");
}

bool has_no_effect(std::string_view function) {
  static const WordSet harmless(
      "builtins functools typing warnings.warn warnings.warn_explicit logging.debug logging.info "
      "logging.warning logging.error logging.exception time.sleep inspect re operator itertools "
      "heapq bisect pytest.fail pytest.mark pytest.register_assert_rewrite abc");
  return harmless.covers(function);
}

bool leaves_members_alone(std::string_view function) {
  static const WordSet modules(
      "? builtins typing typing_extensions functools itertools operator collections dataclasses "
      "enum abc contextlib copy pickle warnings inspect weakref heapq bisect random os re json "
      "pytest unittest mock hypothesis");
  if (!function.starts_with('.')) return modules.covers(function);
  const std::string_view method = function.substr(1);
  return only_reads(method) || is_container_method(method) || method.starts_with("assert") ||
         method == "setattr" || method == "setitem";
}

bool only_reads(std::string_view method) {
  static const WordSet readers(
      "get keys values items copy index count format join split strip replace lower upper encode "
      "decode startswith endswith match search fullmatch findall finditer sub joinpath resolve "
      "absolute exists is_file is_dir read_text read_bytes open glob rglob iterdir with_name "
      "with_suffix relative_to union difference intersection debug info warning warn error "
      "exception critical log isEnabledFor getChild setter getter deleter cache_info");
  return readers.has(method);
}

bool is_duck_typed(std::string_view member) {
  static const WordSet names(
      "read read1 readline readlines readinto write writelines flush seek tell truncate fileno "
      "isatty readable writable seekable closed close aclose keys send throw asend athrow acquire "
      "release find_spec find_module load_module create_module exec_module invalidate_caches "
      "filter _asdict _fields");
  return is_sunder(member) || names.has(member);
}

bool is_container_method(std::string_view member) {
  static const WordSet names(
      "get items values update setdefault pop popitem clear copy insert append extend index count "
      "add discard remove data _from_iterable default_factory args");
  return names.has(member);
}

}  // namespace gk
