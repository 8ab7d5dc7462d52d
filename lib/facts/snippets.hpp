// Uses in text that we do not parse: doctests, code and templates in strings, data files, and
// Python that tree-sitter cannot read. Every name in it is taken to be used.
#pragma once

#include <cstdint>
#include <string_view>

#include "facts/builder.hpp"

namespace gk {

void scan_code(FactsBuilder& out, std::string_view code, std::uint32_t flags, std::uint32_t line);

// The examples of a docstring or a text file, after >>> and its continuations.
void scan_doctests(FactsBuilder& out, std::string_view text, std::uint32_t line);

// Each word, dotted name and path, as a string.
void scan_words(FactsBuilder& out, std::string_view text, std::uint32_t flags, std::uint32_t line);

// A string literal with spaces or punctuation: source code, a template or a command line.
void scan_phrase(FactsBuilder& out, std::string_view text, std::uint32_t flags, std::uint32_t line);

}  // namespace gk
