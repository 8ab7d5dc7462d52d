// What a file that is not Python source is for, judged by its path.
#pragma once

#include <string_view>

namespace gk {

// Requirements, lock files, build scripts and compiled sources: they change what is installed.
bool shapes_environment(std::string_view path);

// Prose, stubs, and the files of CI, editors and linters. Inert unless tested code names them.
bool is_incidental(std::string_view path);

// The outermost folder of `path` with a name such as tests/; "" if there is none.
std::string_view test_folder_of(std::string_view path);

}  // namespace gk
