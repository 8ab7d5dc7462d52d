// What one file says, with no knowledge of any other: its definitions, and what each one uses.
// Facts are a flat blob that is read in place from the cache. Nothing later sees a syntax tree.
//
// The ordinary names and strings in a function's body are its inner uses. All else is the file's
// outline, which most edits leave as it was.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace gk {

inline constexpr std::uint32_t kNone = UINT32_MAX;

enum class DefKind : std::uint8_t {
  kModule,  // always first: the encoding, __future__ imports and the module's docstring
  kFunction,
  kClass,
  kVariable,
  kImport,
  kStar,       // from m import *
  kStatement,  // any other statement that runs at import
  kGuard,      // the conditions of an if, try, for or with around other definitions
  kDoctest,    // the examples of a docstring, named after its owner
};

struct Def {
  enum Flag : std::uint32_t {
    kField = 1U << 0U,      // an annotated variable
    kNoValue = 1U << 1U,    // x: int
    kConstant = 1U << 2U,   // a value that cannot be mutated
    kContainer = 1U << 3U,  // a plain list, set or dict: storing into it reads nothing
    kAlias = 1U << 4U,      // another name for an existing object
    kFalse = 1U << 5U,
    kAsync = 1U << 6U,
    kTypingOnly = 1U << 7U,  // under `if TYPE_CHECKING`
    kMainOnly = 1U << 8U,    // under `if __name__ == "__main__"`
    kCallsParameter = 1U << 9U,
    kMutatesParameter = 1U << 10U,
    kMemo = 1U << 11U,       // a memo (memos.hpp) whose place is not on `self`
    kEvaluates = 1U << 12U,  // executing the definition can fail or call something
    kTry = 1U << 13U,        // a guard whose outcome depends on the statements under it
    kInTryBody = 1U << 14U,
    kSetter = 1U << 15U,
  };

  std::uint64_t head = 0;       // fingerprint of what the statement evaluates, and of its guards
  std::uint64_t signature = 0;  // of a function's parameters, which only its callers depend on
  std::uint64_t body = 0;       // fingerprint of what runs when a function is called
  std::uint64_t doc = 0;
  std::uint64_t inner = 0;  // a hash of its inner uses
  std::uint32_t name = 0;
  std::uint32_t parent = kNone;  // the enclosing class
  std::uint32_t guard = kNone;
  std::uint32_t first_use = 0;
  std::uint32_t first_inner_use = 0;
  std::uint32_t end_use = 0;
  std::uint32_t line = 1;        // of the name
  std::uint32_t first_line = 1;  // decorators included
  std::uint32_t last_line = 1;
  std::uint32_t flags = 0;
  std::uint16_t column = 0;  // of the name, in bytes from 0
  DefKind kind = DefKind::kModule;
  std::array<std::uint8_t, 5> padding{};

  [[nodiscard]] bool has(std::uint32_t any) const { return (flags & any) != 0; }
};

enum class UseKind : std::uint32_t {
  kGlobal,     // "a.b.c", where `a` is not a local name
  kImported,   // "..pkg.mod:name.attribute", through an import
  kLoad,       // "..pkg.mod": an import statement runs this module
  kSelf,       // self.name, cls.name or super().name; "*" for any name
  kAttribute,  // .name on any other object
  kString,
  kPattern,    // a computed string, with * for what is unknown
  kParameter,  // one without a default, which pytest would take for a fixture
  kOption,     // of a fixture or mark: "autouse", "name=x" or "direct=x"
  kPassed,  // "callee argument": an argument that is, or was made by, a global; ".name" is a method
  kPower,   // `text` is a Power
  // For memos: each names an attribute of `self`.
  kKept,     // the method is a memo with this place; kAssigned unless it stores items in it
  kGuarded,  // it decides whether another method is called, which may store it
  kGiven,    // the constructor sets it to an object that others may have
  // No text: the lines that a memo may skip run from that of the use with kFirst to the other's.
  kSkippable,
};

// In a pattern, these stand for __name__ and __package__.
inline constexpr char kOwnModuleMark = '\x01';
inline constexpr char kOwnPackageMark = '\x02';

// Something that code can do to things that it does not name.
enum class Power : std::uint8_t {
  kStartsProcess,
  kListsFiles,
  kImportsAnything,
  kReadsSource,
  kReadsDocstrings,
  kRunsDoctests,
  kCopies,  // pickle, copy and what is built on them
  kReadsAnyAttribute,
  kSetsAnyAttribute,
  kReadsOwnGlobals,
  kEvaluatesText,
  kRequestsAnyFixture,
  kUsesOwnFolder,
  kListsSubclasses,
  kReadsAnnotations,
  kReadsNamedAttribute,  // getattr(x, name), with a name from some string
  kReadsAnyField,        // vars() of an object that may be a class
  kCount,
};

struct Use {
  enum Flag : std::uint32_t {
    kHead = 1U << 0U,  // evaluated when the definition itself executes
    kCalled = 1U << 1U,
    kWeak = 1U << 2U,  // isinstance, except: needs the object, not its behaviour
    kAnnotation = 1U << 3U,
    kDecorator = 1U << 4U,
    kBase = 1U << 5U,
    kMetaclass = 1U << 6U,
    kLocalBase = 1U << 7U,  // one of several, of a class inside a function
    kMutated = 1U << 8U,
    kStored = 1U << 9U,      // mutated without being read: x[k] = v
    kAssigned = 1U << 10U,   // replaced: a.x = v
    kArgument = 1U << 11U,   // passed directly to a call
    kDiscarded = 1U << 12U,  // called for its effect
    kPassesLocal = 1U << 13U,
    kNested = 1U << 14U,  // inside a nested function or lambda
    kDeeplyNested = 1U << 15U,
    kReflected = 1U << 16U,  // any of its attributes may be read
    kKeyed = 1U << 17U,      // x[name] inside __getattr__(name)
    kForDoctests = 1U << 18U,
    kOnClass = 1U << 19U,  // cls.name, not self.name
    // What a string is known to be.
    kPath = 1U << 20U,
    kModuleName = 1U << 21U,
    kFixtureName = 1U << 22U,
    kAttributeName = 1U << 23U,
    kEnvironmentName = 1U << 24U,
    kLabel = 1U << 25U,       // names nothing: a logger, a message to match
    kInPhrase = 1U << 26U,    // one word of a longer string, so at most a command or a file
    kSearched = 1U << 27U,    // the right side of `in`, or a string that is only compared
    kSetting = 1U << 29U,     // a string in the value of an UPPERCASE name
    kFirst = 1U << 30U,       // a string that starts a list, a phrase or a call, as a command would
    kInString = 1U << 31U,    // in source code that a string holds
    kQuotedType = 1U << 28U,  // in an annotation that counts as a full use
  };

  std::uint32_t text = 0;
  // Of the first such use in its definition; 0 if only an earlier version has it.
  std::uint32_t line = 0;
  std::uint32_t flags = 0;
  UseKind kind = UseKind::kGlobal;

  [[nodiscard]] bool has(std::uint32_t any) const { return (flags & any) != 0; }
  [[nodiscard]] bool is(Power power) const {
    return kind == UseKind::kPower && text == static_cast<std::uint32_t>(power);
  }
  [[nodiscard]] bool is_reference() const {
    return kind == UseKind::kGlobal || kind == UseKind::kImported;
  }
};

// The blob: this header, the definitions, the uses, the strings' offsets, the strings' bytes.
struct FactsHeader {
  std::uint64_t outline = 0;
  std::uint32_t defs = 0;
  std::uint32_t uses = 0;
  std::uint32_t strings = 0;
  std::uint32_t problem = kNone;  // a string: why the file could not be read as Python
  std::uint32_t problem_line = 0;
  std::uint32_t padding = 0;
};

// A view of a blob. A file with a problem has one definition, which uses all that the text names.
class Facts {
 public:
  Facts() = default;
  explicit Facts(std::string_view blob);

  [[nodiscard]] std::span<const Def> defs() const { return defs_; }
  [[nodiscard]] std::span<const Use> uses(const Def& def) const {
    return uses_.subspan(def.first_use, def.end_use - def.first_use);
  }
  [[nodiscard]] std::span<const Use> outline_uses(const Def& def) const {
    return uses(def).first(def.first_inner_use - def.first_use);
  }
  [[nodiscard]] std::span<const Use> inner_uses(const Def& def) const {
    return uses(def).last(def.end_use - def.first_inner_use);
  }
  // A hash of the outline, without its lines.
  [[nodiscard]] std::uint64_t outline() const { return header_.outline; }
  [[nodiscard]] std::span<const Use> all_uses() const { return uses_; }
  [[nodiscard]] std::string_view string(std::uint32_t index) const {
    return {bytes_ + offsets_[index], offsets_[index + 1] - offsets_[index]};
  }
  [[nodiscard]] std::uint32_t string_count() const { return header_.strings; }
  [[nodiscard]] std::string_view name(const Def& def) const { return string(def.name); }
  [[nodiscard]] std::string_view text(const Use& use) const { return string(use.text); }

  [[nodiscard]] bool is_opaque() const { return header_.problem != kNone; }
  [[nodiscard]] std::string_view problem() const { return string(header_.problem); }
  [[nodiscard]] std::uint32_t problem_line() const { return header_.problem_line; }

 private:
  FactsHeader header_;
  std::span<const Def> defs_;
  std::span<const Use> uses_;
  const std::uint32_t* offsets_ = nullptr;
  const char* bytes_ = nullptr;
};

}  // namespace gk
