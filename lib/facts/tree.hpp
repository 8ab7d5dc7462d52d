// tree-sitter's parse, copied into one array in preorder. Walking this costs far less than asking
// tree-sitter for children and fields, and its tree can be dropped at once.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "facts/source.hpp"

namespace gk {

// Groups of the grammar's node types; tree.cpp has the mapping.
enum class Syntax : std::uint8_t {
  kOther,
  kToken,  // a keyword or punctuation
  kAliasedImport,
  kArguments,
  kAsPattern,
  kAsTarget,
  kAssignment,
  kAttribute,
  kAugmentedAssignment,
  kBinaryOperator,
  kBlock,
  kCall,
  kCaseClause,
  kClass,
  kClause,  // elif, else, finally
  kComparison,
  kComprehension,
  kConcatenatedString,
  kConditional,
  kDecorated,
  kDecorator,
  kDefaultParameter,
  kDelete,
  kDictionary,
  kDottedName,
  kExceptClause,
  kExpressionStatement,
  kFalse,
  kFor,
  kForInClause,
  kFromImport,
  kFunction,
  kFutureImport,
  kGlobal,
  kIdentifier,
  kIf,
  kImport,
  kInterpolation,
  kKeywordArgument,
  kKeywordPattern,
  kLambda,
  kList,  // and sets
  kMatch,
  kNamedExpression,
  kPair,
  kParameters,
  kParenthesized,
  kPass,  // and break, continue
  kReturn,
  kScalar,  // numbers, True, None, ...
  kSplat,
  kString,
  kStringContent,
  kStringEdge,  // the prefix and quotes
  kSubscript,
  kTry,
  kTuple,  // and the patterns that unpack
  kType,
  kTypeAlias,
  kTypedParameter,
  kWhile,
  kWildcardImport,
  kWith,
  kYield,
};

enum class Field : std::uint8_t {
  kNone,
  kAlias,
  kArguments,
  kBody,
  kCondition,
  kDefinition,
  kLeft,
  kModuleName,
  kName,
  kOperator,
  kParameters,
  kReturnType,
  kRight,
  kSuperclasses,
  kType,
  kTypeParameters,
  kValue,
};

struct Node {
  std::uint32_t start = 0;
  std::uint32_t end = 0;
  std::uint32_t size = 1;  // of its subtree, itself included
  Syntax kind = Syntax::kOther;
  Field field = Field::kNone;

  // The children, tokens left out.
  class Children {
   public:
    Children(const Node* at, const Node* end) : at_(at), end_(end) { skip_tokens(); }
    [[nodiscard]] Children begin() const { return *this; }
    [[nodiscard]] const Node* end() const { return end_; }
    bool operator!=(const Node* end) const { return at_ != end; }
    const Node& operator*() const { return *at_; }
    void operator++() {
      at_ += at_->size;
      skip_tokens();
    }

   private:
    void skip_tokens() {
      while (at_ != end_ && at_->kind == Syntax::kToken) at_ += at_->size;
    }
    const Node* at_;
    const Node* end_;
  };

  [[nodiscard]] const Node* after() const { return this + size; }
  [[nodiscard]] Children children() const { return {this + 1, after()}; }
  [[nodiscard]] bool is(Syntax wanted) const { return kind == wanted; }

  [[nodiscard]] const Node* child(Field wanted) const {
    for (const Node* at = this + 1; at != after(); at = at->after()) {
      if (at->field == wanted) return at;
    }
    return nullptr;
  }
  [[nodiscard]] const Node* nth(std::size_t index) const {
    for (const Node& node : children()) {
      if (index-- == 0) return &node;
    }
    return nullptr;
  }
};

class Tree {
 public:
  // Throws Unreadable.
  explicit Tree(std::string_view bytes);

  [[nodiscard]] const Node& root() const { return nodes_.front(); }
  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] std::string_view text(const Node& node) const {
    return std::string_view(source_.text).substr(node.start, node.end - node.start);
  }
  [[nodiscard]] std::uint32_t line(const Node& node) const { return source_.line_at(node.start); }

 private:
  Source source_;
  std::vector<Node> nodes_;
};

}  // namespace gk
