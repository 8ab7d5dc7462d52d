// What we know of code outside the project, by dotted name. Anything not listed is assumed to do
// the most that it could.
#pragma once

#include <cstdint>
#include <string_view>

namespace gk {

enum class DecoratorKind : std::uint8_t {
  kPlain,      // wraps or marks, and looks no further
  kInspects,   // also reads the docstring and annotations, or a class's members
  kRegisters,  // may also keep it somewhere
};
DecoratorKind kind_of_decorator(std::string_view name);

enum class BaseKind : std::uint8_t {
  kPlain,      // calls nothing but dunders
  kFields,     // makes fields of the class's attributes
  kContainer,  // calls the methods of a mapping, set or sequence
  kTestCase,
  kProtocol,  // its members decide isinstance
  kOpen,      // may use any member
};
BaseKind kind_of_base(std::string_view name);

bool makes_fields(std::string_view decorator);
bool makes_abstract(std::string_view decorator);
bool is_cache_decorator(std::string_view name);
bool is_compiler(std::string_view decorator);

// Whether a call leaves nothing behind outside its arguments.
bool has_no_effect(std::string_view function);
// Whether a function or method (".name") uses no more of its arguments than dunders.
bool leaves_members_alone(std::string_view function);
// By a method's own name: whether it only reads its object.
bool only_reads(std::string_view method);

// Members that the standard library uses on any object, and on a container.
bool is_duck_typed(std::string_view member);
bool is_container_method(std::string_view member);

}  // namespace gk
