#include "base/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <mutex>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): not declared on macOS

namespace gk {
namespace {

using Clock = std::chrono::steady_clock;

struct Child {
  pid_t id = 0;
  std::array<Descriptor, 3> pipes;  // our ends of its stdin, stdout and stderr
  std::string_view unsent;
  std::optional<Clock::time_point> deadline;
  Outcome outcome;
};

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_for(const Command& command) {
  std::vector<std::string> entries = command.set;
  std::vector<std::string> replaced = command.unset;
  for (const std::string& entry : command.set) replaced.emplace_back(cut(entry, '=').first);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!contains(replaced, cut(*entry, '=').first)) entries.emplace_back(*entry);
  }
  return entries;
}

// Returns the child's ends.
std::array<Descriptor, 3> open_pipes(Child& child) {
  std::array<Descriptor, 3> theirs;
  for (int stream = 0; stream < 3; ++stream) {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) throw Error(concat("cannot open a pipe: ", std::strerror(errno)));
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
    theirs[stream] = Descriptor(ends[stream == 0 ? 0 : 1]);
    child.pipes[stream] = Descriptor(ends[stream == 0 ? 1 : 0]);
  }
  fcntl(child.pipes[0].number(), F_SETFL, O_NONBLOCK);
  return theirs;
}

Child start(const Command& command) {
  // POSIX cannot open a pipe close-on-exec in one step, so no other child may start meanwhile.
  static std::mutex starting;
  const std::lock_guard lock(starting);
  std::signal(SIGPIPE, SIG_IGN);  // A child may exit before it has read its input.

  Child child{.unsent = command.input};
  const auto theirs = open_pipes(child);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream) {
    posix_spawn_file_actions_adddup2(&actions, theirs[stream].number(), stream);
  }
  sigset_t restored;
  sigemptyset(&restored);
  sigaddset(&restored, SIGPIPE);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &restored);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  const auto variables = environment_for(command);
  const int failure = posix_spawnp(&child.id, command.argv.at(0).c_str(), &actions, &attributes,
                                   c_strings(command.argv).data(), c_strings(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);

  child.outcome.started = failure == 0;
  if (failure != 0) {
    child.outcome.errors = std::strerror(failure);
    child.pipes = {Descriptor(), Descriptor(), Descriptor()};
  } else if (command.timeout_ms > 0) {
    child.deadline = Clock::now() + std::chrono::milliseconds(command.timeout_ms);
  }
  if (child.unsent.empty()) child.pipes[0].close();
  return child;
}

void transfer(Child& child, std::size_t stream) {
  Descriptor& end = child.pipes[stream];
  if (stream != 0) {
    std::string& received = stream == 1 ? child.outcome.output : child.outcome.errors;
    if (!read_some(end.number(), received)) end.close();
    return;
  }
  const ssize_t count = write(end.number(), child.unsent.data(), child.unsent.size());
  if (count > 0) child.unsent.remove_prefix(count);
  if (child.unsent.empty() || (count < 0 && errno != EAGAIN && errno != EINTR)) end.close();
}

void stop_if_late(Child& child) {
  if (!child.deadline || Clock::now() < *child.deadline || !child.pipes[1].is_open()) return;
  kill(child.id, SIGKILL);
  child.outcome.timed_out = true;
  for (Descriptor& end : child.pipes) end.close();
}

// Waits until some pipe is ready, and serves it. False once all are closed.
bool serve(std::vector<Child>& children) {
  constexpr int kDeadlineCheckMs = 20;
  std::vector<pollfd> watched;
  bool any_open = false;
  int wait_ms = -1;
  for (Child& child : children) {
    stop_if_late(child);
    if (child.deadline) wait_ms = kDeadlineCheckMs;
    for (std::size_t stream = 0; stream < 3; ++stream) {
      const short event = stream == 0 ? POLLOUT : POLLIN;
      watched.push_back({child.pipes[stream].number(), event, 0});
      any_open |= child.pipes[stream].is_open();
    }
  }
  if (!any_open) return false;
  if (poll(watched.data(), watched.size(), wait_ms) < 0 && errno != EINTR) {
    throw Error(concat("cannot wait for a child process: ", std::strerror(errno)));
  }
  for (std::size_t i = 0; i < watched.size(); ++i) {
    if (watched[i].revents != 0) transfer(children[i / 3], i % 3);
  }
  return true;
}

Outcome finish(Child& child) {
  int status = 0;
  if (child.outcome.started && waitpid(child.id, &status, 0) == child.id) {
    child.outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return std::move(child.outcome);
}

}  // namespace

std::vector<Outcome> run_side_by_side(const std::vector<Command>& commands) {
  std::vector<Child> children;
  children.reserve(commands.size());
  for (const Command& command : commands) children.push_back(start(command));
  while (serve(children)) {
  }
  std::vector<Outcome> outcomes;
  outcomes.reserve(children.size());
  for (Child& child : children) outcomes.push_back(finish(child));
  return outcomes;
}

Outcome run_command(const Command& command) { return std::move(run_side_by_side({command})[0]); }

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::optional<std::string> find_program(std::string_view name) {
  const std::string search = environment("PATH");
  const bool has_folder = name.find('/') != std::string_view::npos;
  for (const auto folder : has_folder ? std::vector{std::string_view()} : split(search, ':')) {
    std::string path = join_path(folder, name);
    if (is_file(path) && access(path.c_str(), X_OK) == 0) return path;
  }
  return std::nullopt;
}

}  // namespace gk
