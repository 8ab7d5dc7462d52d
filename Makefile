# make              the commands, in $(BUILD)/bin
# make demo         install what is missing, build, and run on tests/example or on PROJECT=dir
# make test         install what is missing and run every test
# make lint         every linter, on all code
# make bench        the benchmarks; ARGS=--help lists them
# make fuzz         the fuzzers, for FUZZ_SECONDS; ARGS="python state" runs only those
# make install      into $(DESTDIR)$(PREFIX); also install-strip and uninstall
#
# SANITIZE=address,undefined or SANITIZE=thread builds apart, with those checks.
# LIBDIRS="base config" builds from those folders of lib/ alone.

VERSION := 0.1.0

comma := ,
BUILD ?= build$(if $(SANITIZE),/$(subst $(comma),-,$(SANITIZE)))
# What does not depend on compiler flags, and so serves every BUILD.
SHARED ?= build
VENDOR := $(SHARED)/vendor
VENVS := $(SHARED)/venvs
LIBDIRS ?= $(notdir $(wildcard lib/*))

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(JOBS)
endif
MAKEFLAGS += --no-builtin-rules --no-print-directory

CFLAGS ?= -O2
CXXFLAGS ?= -O2
WERROR ?= -Werror
TREE_SITTER := $(VENDOR)/tree-sitter/vendor/tree-sitter/lib
GRAMMAR := $(VENDOR)/tree-sitter-python/src
LANGUAGE := -std=c++20 -Ilib -I$(BUILD)/gen -isystem $(TREE_SITTER)/include
WARNINGS := -Wall -Wextra -Wno-missing-field-initializers $(WERROR)
ifdef SANITIZE
CHECKS := -g1 -fsanitize=$(SANITIZE) -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS -DGK_SANITIZED
else ifeq ($(shell uname),Linux)
# Five stages start in 4 ms when static, and in 9 ms when not.
STATIC := -static
endif
COMPILE = $(CXX) $(LANGUAGE) $(WARNINGS) $(CHECKS) $(CPPFLAGS) $(CXXFLAGS) -MMD -MP -c $< -o $@
COMPILE_C = $(CC) -std=c11 -D_POSIX_C_SOURCE=200112L -D_DEFAULT_SOURCE -DNDEBUG \
  -DTREE_SITTER_REUSE_ALLOCATOR -I$(TREE_SITTER)/include $(CFLAGS) -w
LINK = $(CXX) $(STATIC) $(CHECKS) $(LDFLAGS) -pthread $^ -o $@

LIB_SOURCES := $(sort $(foreach folder,$(LIBDIRS),$(wildcard lib/$(folder)/*.cpp)))
LIB_FILES := $(sort $(foreach folder,$(LIBDIRS),$(wildcard lib/$(folder)/*.*)))
COMMAND_SOURCES := $(wildcard cmd/*.cpp)
UNIT_SOURCES ?= $(wildcard tests/unit/*.cpp)
FUZZ_SOURCES := $(wildcard tests/fuzz/*.cpp)
SOURCES := $(LIB_SOURCES) $(COMMAND_SOURCES) $(UNIT_SOURCES) $(FUZZ_SOURCES) \
  tests/bench/bare_parse.cpp
objects = $(patsubst %.cpp,$(BUILD)/obj/%.o,$(1))

EMBEDDED := $(patsubst lib/%,$(BUILD)/gen/%.inc,$(filter %.py,$(LIB_FILES)))
PARSER := $(addprefix $(BUILD)/obj/vendor/,runtime.o parser.o scanner.o)
ARCHIVE := $(BUILD)/libgerenuk.a
COMMANDS := $(patsubst cmd/%.cpp,$(BUILD)/bin/%,$(COMMAND_SOURCES)) $(BUILD)/bin/gerenuk

.PHONY: all clean install install-strip uninstall fuzzers FORCE
.DELETE_ON_ERROR:
.SECONDARY: $(call objects,$(SOURCES))

all: $(COMMANDS)

clean:
	rm -rf $(addprefix $(BUILD)/,bin bench fuzz gen obj tidy unit libgerenuk.a)

install install-strip: all
install install-strip uninstall: export PREFIX ?= /usr/local
install install-strip uninstall:
	@scripts/install-files $@ $(COMMANDS)

$(VENDOR)/fetched: scripts/fetch-parser
	scripts/fetch-parser $(VENDOR)
	@touch $@

$(BUILD)/obj/vendor/runtime.o: $(VENDOR)/fetched
	@mkdir -p $(@D)
	@echo "compile tree-sitter"
	@$(COMPILE_C) -I$(TREE_SITTER)/src -c $(TREE_SITTER)/src/lib.c -o $@

$(BUILD)/obj/vendor/parser.o $(BUILD)/obj/vendor/scanner.o: $(VENDOR)/fetched
	@mkdir -p $(@D)
	@echo "compile tree-sitter-python's $(basename $(@F))"
	@$(COMPILE_C) -I$(GRAMMAR) -c $(GRAMMAR)/$(basename $(@F)).c -o $@

# A Python file in lib/ is included as one string literal.
$(EMBEDDED): $(BUILD)/gen/%.inc: lib/%
	@mkdir -p $(@D)
	@{ printf 'R"embedded('; cat $<; echo ')embedded"'; } >$@

# Cached formats carry a checksum of lib/, so that no build trusts what another derived.
$(BUILD)/gen/build.inc: FORCE
	@mkdir -p $(@D)
	@line="\"$(VERSION)\", \"$$(cat scripts/fetch-parser $(LIB_FILES) | cksum)\""; \
	  [ -f $@ ] && [ "$$line" = "$$(cat $@)" ] || echo "$$line" >$@

$(BUILD)/obj/lib/base/build.o: $(BUILD)/gen/build.inc

$(BUILD)/obj/%.o: %.cpp | $(VENDOR)/fetched $(EMBEDDED)
	@mkdir -p $(@D)
	@echo "compile $<"
	@$(COMPILE)

$(ARCHIVE): $(call objects,$(LIB_SOURCES)) $(PARSER)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/bin/gk-%: $(BUILD)/obj/cmd/gk-%.o $(ARCHIVE)
	@mkdir -p $(@D)
	@echo "link $@"
	@$(LINK)

$(BUILD)/bin/gerenuk: scripts/gerenuk
	@mkdir -p $(@D)
	@install -m 755 $< $@

$(BUILD)/unit: $(call objects,$(UNIT_SOURCES)) $(ARCHIVE)
	@echo "link $@"
	@$(LINK)

$(BUILD)/bench/bare_parse: $(BUILD)/obj/tests/bench/bare_parse.o $(PARSER)
	@mkdir -p $(@D)
	$(LINK)

fuzzers: $(patsubst tests/fuzz/%.cpp,$(BUILD)/fuzz-%,$(FUZZ_SOURCES))

$(BUILD)/fuzz-%: $(BUILD)/obj/tests/fuzz/%.o $(ARCHIVE)
	@echo "link $@"
	@$(LINK) -fsanitize=fuzzer

-include $(patsubst %.o,%.d,$(call objects,$(SOURCES)))

# The targets below install system packages first, so they build in a second make.
.PHONY: packages test-packages demo test lint linters bench fuzz

packages:
	@scripts/install-packages build

test-packages: packages
	@scripts/install-packages test

$(VENVS)/main/ready: tests/requirements.txt
	scripts/make-venv $(@D) 3.12 --requirement $<

$(VENVS)/pytest7/ready: PYTEST := 7.4.4
$(VENVS)/pytest8/ready: PYTEST := 8.4.2
$(VENVS)/pytest7/ready $(VENVS)/pytest8/ready:
	scripts/make-venv $(@D) 3.12 pytest==$(PYTEST) pytest-xdist==3.8.0

# With the wheels that those tools install, so that the tests need no network.
$(VENVS)/tools/ready: tests/tool-requirements.txt
	scripts/make-venv $(@D) 3.12 --requirement $<
	$(@D)/bin/pip download --quiet --dest $(@D)/wheels --constraint tests/requirements.txt \
	  colorama hatchling pytest setuptools

# Only conda-forge packages it. Without micromamba, its one test is skipped.
$(VENVS)/actionlint/bin/actionlint:
	if command -v micromamba >/dev/null; then \
	  micromamba create --quiet --yes --prefix $(abspath $(VENVS))/actionlint -c conda-forge \
	    actionlint=1.7.12; fi

$(VENVS)/demo/ready:
	scripts/make-venv $(@D) 3.8 pytest

PLACES = GERENUK_BUILD="$(abspath $(BUILD))" GERENUK_VENVS="$(abspath $(VENVS))"

demo: packages
	@$(MAKE) all $(if $(value PROJECT),,$(VENVS)/demo/ready)
	@$(PLACES) scripts/demo

# SUITES="unit bats" runs only those.
test: test-packages
	@$(MAKE) all $(BUILD)/unit $(VENVS)/actionlint/bin/actionlint \
	  $(foreach name,main pytest7 pytest8 tools,$(VENVS)/$(name)/ready)
	@$(PLACES) tests/run $(SUITES)

bench: packages
	@$(MAKE) all $(BUILD)/bench/bare_parse
	python3 tests/bench $(ARGS)

fuzz: packages
	@scripts/install-packages fuzz
	@$(MAKE) all $(VENVS)/main/ready
	@$(MAKE) fuzzers BUILD=$(BUILD)/fuzz CXX=clang++ CXXFLAGS=-O1 \
	  SANITIZE=fuzzer-no-link,address,undefined
	@$(PLACES) tests/fuzz/run $(ARGS)

lint: test-packages
	@$(MAKE) --keep-going linters

SHELL_FILES = .ci/run tests/run tests/fuzz/run $(wildcard scripts/*/*.bash tests/*.bash tests/*.bats) \
  $(filter-out %.py scripts/completions scripts/__pycache__,$(wildcard scripts/*))
TIDIED := $(patsubst %.cpp,$(BUILD)/tidy/%.ok,$(SOURCES))
TOOLS := $(VENVS)/main/bin
RUFF_FLAGS := --line-length 100 --cache-dir $(BUILD)/ruff lib scripts tests

linters: $(TIDIED) $(VENVS)/main/ready
	@clang-format --dry-run --Werror $(SOURCES) $(wildcard lib/*/*.hpp tests/*/*.hpp)
	@shellcheck --external-sources --source-path=SCRIPTDIR $(SHELL_FILES)
	$(TOOLS)/ruff check $(RUFF_FLAGS)
	$(TOOLS)/ruff format --check $(RUFF_FLAGS)
	$(TOOLS)/mypy --strict --cache-dir $(BUILD)/mypy lib/plugin lib/doctor tests/bench \
	  scripts/wheel_hook.py
	@mandoc -Tlint -Wwarning man/*.[157]

# The object stands for the headers that its source includes.
$(BUILD)/tidy/%.ok: $(BUILD)/obj/%.o .clang-tidy
	@mkdir -p $(@D)
	@echo "tidy $*.cpp"
	@clang-tidy --quiet $*.cpp -- $(LANGUAGE) $(WARNINGS) -fno-caret-diagnostics
	@touch $@
