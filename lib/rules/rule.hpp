// Why an edge exists. `gerenuk why` prints these.
#pragma once

#include <cstdint>
#include <string_view>

namespace gk {

enum class Rule : std::uint8_t {
  kPart,  // between the aspects of one thing; never shown
  kName,
  kType,
  kAttribute,
  kMember,
  kImplicit,
  kOpenClass,
  kBase,
  kCondition,
  kImport,
  kAtImport,
  kRegistry,
  kImportEffect,
  kSharedState,
  kString,
  kReflection,
  kWholeModule,
  kEntryPoint,
  kFile,
  kLink,
  kTestFolder,
  kTest,
  kFixture,
  kHook,
  kConfiguration,
  kDocstring,
  kSource,
  kModuleGranularity,
  kObserved,
  kStore,
  kTypeChecker,
};

// A stable code, and a phrase that completes "this is reached because ...".
std::string_view code_of(Rule rule);
std::string_view phrase_of(Rule rule);

}  // namespace gk
