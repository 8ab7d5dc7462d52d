#include "facts/tree.hpp"

#include <tree_sitter/api.h>

#include <array>
#include <utility>

#include "base/text.hpp"
#include "facts/arena.hpp"

extern "C" const TSLanguage* tree_sitter_python();

namespace gk {
namespace {

// Our walks recurse. CPython's compiler gives up at about the same depth.
constexpr std::size_t kMaxDepth = 3000;

constexpr auto kSyntaxNames = std::to_array<std::pair<Syntax, std::string_view>>({
    {Syntax::kAliasedImport, "aliased_import"},
    {Syntax::kArguments, "argument_list"},
    {Syntax::kAsPattern, "as_pattern"},
    {Syntax::kAsTarget, "as_pattern_target"},
    {Syntax::kAssignment, "assignment"},
    {Syntax::kAttribute, "attribute member_type"},
    {Syntax::kAugmentedAssignment, "augmented_assignment"},
    {Syntax::kBinaryOperator, "binary_operator"},
    {Syntax::kBlock, "block"},
    {Syntax::kCall, "call"},
    {Syntax::kCaseClause, "case_clause"},
    {Syntax::kClass, "class_definition"},
    {Syntax::kClause, "elif_clause else_clause finally_clause"},
    {Syntax::kComparison, "comparison_operator"},
    {Syntax::kComprehension,
     "list_comprehension set_comprehension dictionary_comprehension generator_expression"},
    {Syntax::kConcatenatedString, "concatenated_string"},
    {Syntax::kConditional, "conditional_expression"},
    {Syntax::kDecorated, "decorated_definition"},
    {Syntax::kDecorator, "decorator"},
    {Syntax::kDefaultParameter, "default_parameter typed_default_parameter"},
    {Syntax::kDelete, "delete_statement"},
    {Syntax::kDictionary, "dictionary"},
    {Syntax::kDottedName, "dotted_name"},
    {Syntax::kExceptClause, "except_clause"},
    {Syntax::kExpressionStatement, "expression_statement"},
    {Syntax::kFalse, "false"},
    {Syntax::kFor, "for_statement"},
    {Syntax::kForInClause, "for_in_clause"},
    {Syntax::kFromImport, "import_from_statement"},
    {Syntax::kFunction, "function_definition"},
    {Syntax::kFutureImport, "future_import_statement"},
    {Syntax::kGlobal, "global_statement"},
    {Syntax::kIdentifier, "identifier"},
    {Syntax::kIf, "if_statement"},
    {Syntax::kImport, "import_statement"},
    {Syntax::kInterpolation, "interpolation format_expression"},
    {Syntax::kKeywordArgument, "keyword_argument"},
    {Syntax::kKeywordPattern, "keyword_pattern"},
    {Syntax::kLambda, "lambda"},
    {Syntax::kList, "list set"},
    {Syntax::kMatch, "match_statement"},
    {Syntax::kNamedExpression, "named_expression"},
    {Syntax::kPair, "pair"},
    {Syntax::kParameters, "parameters lambda_parameters"},
    {Syntax::kParenthesized, "parenthesized_expression"},
    {Syntax::kPass, "pass_statement break_statement continue_statement"},
    {Syntax::kReturn, "return_statement"},
    {Syntax::kScalar, "integer float true none ellipsis"},
    {Syntax::kSplat, "list_splat list_splat_pattern dictionary_splat dictionary_splat_pattern"},
    {Syntax::kString, "string"},
    {Syntax::kStringContent, "string_content"},
    {Syntax::kStringEdge, "string_start string_end"},
    {Syntax::kSubscript, "subscript generic_type"},
    {Syntax::kTry, "try_statement"},
    {Syntax::kTuple, "tuple expression_list pattern_list tuple_pattern list_pattern"},
    {Syntax::kType, "type"},
    {Syntax::kTypeAlias, "type_alias_statement"},
    {Syntax::kTypedParameter, "typed_parameter"},
    {Syntax::kWhile, "while_statement"},
    {Syntax::kWildcardImport, "wildcard_import"},
    {Syntax::kWith, "with_statement"},
    {Syntax::kYield, "yield"},
});

// In the order of Field, after kNone.
constexpr std::string_view kFieldNames =
    "alias arguments body condition definition left module_name name operator parameters "
    "return_type right superclasses type type_parameters value";

struct Grammar {
  std::vector<Syntax> kinds;
  std::vector<Field> fields;

  Grammar() {
    const TSLanguage* language = tree_sitter_python();
    kinds.resize(ts_language_symbol_count(language), Syntax::kOther);
    for (std::size_t symbol = 0; symbol < kinds.size(); ++symbol) {
      if (ts_language_symbol_type(language, symbol) == TSSymbolTypeAnonymous) {
        kinds[symbol] = Syntax::kToken;
      }
    }
    for (const auto& [kind, names] : kSyntaxNames) {
      for (const std::string_view name : split(names, ' ')) {
        kinds[ts_language_symbol_for_name(language, name.data(), name.size(), true)] = kind;
      }
    }
    fields.resize(ts_language_field_count(language) + 1, Field::kNone);
    std::uint8_t field = 0;
    for (const std::string_view name : split(kFieldNames, ' ')) {
      fields[ts_language_field_id_for_name(language, name.data(), name.size())] = Field{++field};
    }
  }
};

TSNode parse(std::string& text) {
  TSParser* parser = ts_parser_new();
  ts_parser_set_language(parser, tree_sitter_python());
  TSInput input{};
  input.payload = &text;
  input.encoding = TSInputEncodingUTF8;
  input.read = [](void* payload, std::uint32_t offset, TSPoint, std::uint32_t* length) {
    const auto& all = *static_cast<const std::string*>(payload);
    const std::size_t start = std::min<std::size_t>(offset, all.size());
    *length = all.size() - start;
    return all.data() + start;
  };
  TSParseOptions options{};
  options.progress_callback = [](TSParseState*) { return ParseArena::exhausted(); };
  const TSTree* tree = ts_parser_parse_with_options(parser, nullptr, input, options);
  if (tree == nullptr) {
    ts_parser_reset(parser);  // the scanner's state lies outside the arena
    throw Unreadable{"takes more than 400 MiB to parse", 1};
  }
  return ts_tree_root_node(tree);
}

std::uint32_t first_error(TSNode root) {
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  while (ts_tree_cursor_goto_first_child(&cursor)) {
    while (!ts_node_has_error(ts_tree_cursor_current_node(&cursor)) &&
           ts_tree_cursor_goto_next_sibling(&cursor)) {
    }
  }
  return ts_node_start_byte(ts_tree_cursor_current_node(&cursor));
}

}  // namespace

Tree::Tree(std::string_view bytes) : source_(prepare_source(bytes)) {
  static const Grammar grammar;
  const ParseArena arena;
  const TSNode root = parse(source_.text);
  if (ts_node_has_error(root))
    throw Unreadable{"invalid syntax", source_.line_at(first_error(root))};

  nodes_.reserve(ts_node_descendant_count(root));
  std::vector<std::uint32_t> open;
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  for (;;) {
    const TSNode node = ts_tree_cursor_current_node(&cursor);
    const Syntax kind = grammar.kinds[ts_node_symbol(node)];
    nodes_.push_back({.start = ts_node_start_byte(node),
                      .end = ts_node_end_byte(node),
                      .kind = kind,
                      .field = grammar.fields[ts_tree_cursor_current_field_id(&cursor)]});
    const bool is_leaf =
        kind == Syntax::kStringContent || kind == Syntax::kToken || kind == Syntax::kIdentifier;
    if (!is_leaf && ts_tree_cursor_goto_first_child(&cursor)) {
      open.push_back(nodes_.size() - 1);
      if (open.size() > kMaxDepth) throw Unreadable{"nested too deeply", line(nodes_.back())};
      continue;
    }
    while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
      if (open.empty()) return;
      ts_tree_cursor_goto_parent(&cursor);
      nodes_[open.back()].size = nodes_.size() - open.back();
      open.pop_back();
    }
  }
}

}  // namespace gk
