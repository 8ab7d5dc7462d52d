// The floor for a cold selection: parses the files named on stdin, one a line, on all cores, and
// does nothing with the trees.

#include <tree_sitter/api.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <thread>
#include <utility>
#include <vector>

extern "C" const TSLanguage* tree_sitter_python();

namespace {

struct Work {
  std::vector<std::string> paths;
  std::atomic<std::size_t> next{0};
  std::atomic<std::size_t> parsed{0};
};

void parse_files(Work& work) {
  TSParser* parser = ts_parser_new();
  ts_parser_set_language(parser, tree_sitter_python());
  for (std::size_t index = work.next++; index < work.paths.size(); index = work.next++) {
    const std::ifstream file(work.paths[index], std::ios::binary);
    std::ostringstream buffer;
    buffer << file.rdbuf();
    const std::string text = std::move(buffer).str();
    const auto size = static_cast<std::uint32_t>(text.size());
    TSTree* tree = ts_parser_parse_string(parser, nullptr, text.data(), size);
    if (file.is_open() && tree != nullptr) {
      ++work.parsed;
    }
    ts_tree_delete(tree);
  }
  ts_parser_delete(parser);
}

}  // namespace

int main() {
  Work work;
  for (std::string path; std::getline(std::cin, path);) {
    work.paths.push_back(path);
  }
  std::vector<std::thread> threads(std::max(1U, std::thread::hardware_concurrency()));
  for (std::thread& thread : threads) {
    thread = std::thread([&work] { parse_files(work); });
  }
  for (std::thread& thread : threads) {
    thread.join();
  }
  std::cout << "parsed " << work.parsed << " of " << work.paths.size() << " files\n";
  return work.parsed == work.paths.size() ? 0 : 1;
}
