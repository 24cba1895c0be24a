# `make help` lists the targets.

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
PACKAGES ?= $(BUILD)
VERSION := $(shell sed -n 's/.*PRISM_VERSION "\(.*\)"/\1/p' search/base/version.h)
VENV := $(BUILD)/venv
PEERS := $(BUILD)/peers

LIBRARIES := libcjson libcurl gmp libpcre2-8 ncursesw readline sqlite3
BUILD_PACKAGES := gcc libc6-dev pkg-config ca-certificates libcjson-dev libcurl4-openssl-dev \
	libgmp-dev libpcre2-dev libncurses-dev libreadline-dev libsqlite3-dev libcsv-dev
TEST_PACKAGES := libcmocka-dev python3 tmux
LINT_PACKAGES := clang-format clang-tidy shellcheck mandoc python3-venv

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wno-missing-field-initializers -Wno-unused-parameter
INCLUDES = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I $(LIBRARIES) 2>/dev/null))
COMPILE_FLAGS := -std=c17 -D_GNU_SOURCE -I. $(INCLUDES) -pthread $(WARNINGS)
LINK_LIBRARIES = $(shell pkg-config --libs $(LIBRARIES)) -lcsv -lm -pthread

sources_in = $(sort $(wildcard $(addsuffix /*.c,$1) $(addsuffix /*/*.c,$1) $(addsuffix /*/*/*.c,$1)))
objects_of = $(patsubst %.c,$(BUILD)/%.o,$1)

LIBRARY_SOURCES := $(call sources_in,search sessions render)
PROGRAM_SOURCES := $(call sources_in,tui)
TEST_SOURCES := $(wildcard tests/unit/*_test.c)
SUPPORT_SOURCES := $(filter-out $(TEST_SOURCES),$(wildcard tests/unit/*.c))
BENCH_SOURCES := $(wildcard tests/bench/*.c)
FUZZ_SOURCES := $(wildcard tests/fuzz/*.c)
SOURCES := $(LIBRARY_SOURCES) $(PROGRAM_SOURCES) $(TEST_SOURCES) $(SUPPORT_SOURCES) $(BENCH_SOURCES) \
	$(FUZZ_SOURCES)
HEADERS := $(wildcard $(addsuffix *.h,$(sort $(dir $(SOURCES)))))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(TEST_SOURCES))
BENCH_PROGRAMS := $(addprefix $(BUILD)/tests/bench/,bank engine scale weights)
WEB_SOURCES := $(wildcard render/web/page.*)
PYTHON_SOURCES := $(wildcard search/train/python/*.py tests/*.py tests/bench/*.py)
SHELL_SCRIPTS := .ci/run .ci/packages .ci/get-llama .ci/get-model .ci/make-deb \
	tests/bench/evaluation tests/fuzz/run tui/completion.bash
DISTRIBUTED := Makefile README.md LICENSE .ci .clang-format .clang-tidy .gitignore .mypy.ini \
	.ruff.toml docs examples man render search sessions tests tui

# A make that is not already parallel gets every core.
SUBMAKE = $(MAKE) --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,-j$$(nproc))

PUZZLE := 4 7 9 11 = 24
PROBLEM := A baker makes 7 trays of 12 rolls. She sells 59 rolls in the morning and 16 in the \
	afternoon. How many rolls are left?

.PHONY: all run run-llm test test-address test-thread fuzz bench bench-puzzles bench-parallel \
	bench-cache bench-navigation bench-expansion bench-eval bench-scorers bench-bank bench-growth \
	bench-engine bench-scale weights picture lint format install uninstall dist deb clean help \
	programs objects libraries tidy
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/prism ## build build/prism; this installs nothing

run: ## install what is missing, build, and explore a puzzle
	@.ci/packages $(BUILD_PACKAGES)
	@$(SUBMAKE) -s all
	@if [ -t 0 ] && [ -t 1 ]; then $(BUILD)/prism; else $(BUILD)/prism solve --puzzle '$(PUZZLE)'; fi

run-llm: ## the same with llama.cpp, a small model (or MODEL=...) and a word problem
	@.ci/packages $(BUILD_PACKAGES)
	@$(SUBMAKE) -s all
	@server=$$(.ci/get-llama) && model=$(if $(MODEL),'$(MODEL)',$$(.ci/get-model)) && \
	if [ -t 0 ] && [ -t 1 ]; then mode=; else mode='solve --rollouts 2'; fi && \
	PRISM_LLAMA_SERVER=$$server $(BUILD)/prism $$mode --parallel 2 --model "$$model" \
		'$(PROBLEM)'

test: ## install what is missing, and run the tests (or ONLY=word for some)
	@.ci/packages $(BUILD_PACKAGES) $(TEST_PACKAGES)
	@$(SUBMAKE) -s programs
	@python3 tests/run.py $(BUILD) $(ONLY)

test-address: ## the tests under AddressSanitizer and UBSan
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)/address \
		CFLAGS='-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all'

test-thread: ## the tests under ThreadSanitizer
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)/thread CFLAGS='-O1 -g1 -fsanitize=thread'

# Tracing comparisons would take most of the time, and the seeds supply the words to compare with.
FUZZ_FLAGS := -O1 -g1 -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all \
	-fno-sanitize-coverage=trace-cmp

fuzz: ## run each parser under libFuzzer (FUZZ_SECONDS=20 for each, or ONLY=name for some)
	@.ci/packages $(BUILD_PACKAGES) clang libclang-rt-dev
	@$(SUBMAKE) -s $(BUILD)/fuzz/libfuzzer BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZ_FLAGS)'
	@tests/fuzz/run $(BUILD)/fuzz/libfuzzer $(or $(FUZZ_SECONDS),20) $(ONLY)

# One after another, since each wants the machine to itself.
bench: ## speed and cost: bench-parallel, -cache, -engine, -scale and -growth
	@for part in parallel cache engine scale growth; do \
		echo "== make bench-$$part"; $(MAKE) -s --no-print-directory bench-$$part || exit; done

bench-puzzles: all ## compare the methods on puzzles (PUZZLES=FILE for your own)
	@python3 tests/bench/puzzles.py $(BUILD)/prism $(PUZZLES)

bench-parallel: all ## one search with 16 requests in flight against 1; a server's slots in an evaluation
	@python3 -B tests/bench/parallel.py $(BUILD)/prism $(ARGS)

bench-cache: all ## the share of prompts that a real llama-server has cached (MODEL=FILE.gguf for your own)
	@python3 tests/bench/cache.py $(BUILD)/prism "$${PRISM_LLAMA_SERVER:-$$(.ci/get-llama)}" \
		$(if $(MODEL),'$(MODEL)',"$${PRISM_TEST_MODEL:-$$(.ci/get-model test)}") $(ARGS)

bench-navigation: all ## navigation's success rate, with and without each part of Reflective-MCTS
	@python3 tests/bench/navigation.py $(BUILD)/prism

bench-expansion: all ## steps against streams, on a real model (PROBLEMS=FILE ARGS='--url URL')
	@python3 tests/bench/expansion.py $(BUILD)/prism $(PROBLEMS) $(ARGS)

bench-eval: all ## the published evaluation, on a real model; it resumes (DATA=FOLDER, ARGS='--url URL')
	@tests/bench/evaluation $(BUILD)/prism '$(or $(DATA),$(PRISM_TEST_DATA))' $(BUILD)/eval $(ARGS)

bench-scorers: all ## train scorers on bench-eval's searches, and measure them (DATA=FOLDER)
	@PRISM_LLAMA_SERVER=$${PRISM_LLAMA_SERVER:-$$(.ci/get-llama)} python3 tests/bench/scorers.py \
		$(BUILD)/prism $(BUILD)/eval/main '$(or $(DATA),$(PRISM_TEST_DATA))/traces/processbench_gsm8k.json' \
		HuggingFaceTB/SmolLM2-360M-Instruct "$$(.ci/get-model base)" $(BUILD)/scorers

bench-bank: $(BUILD)/tests/bench/bank ## measure a bank of 100,000 entries (TRACES=FOLDER for real text)
	@rm -f $(BUILD)/bench-bank.db
	@$< $(BUILD)/bench-bank.db $(or $(TRACES),$(addsuffix /traces,$(PRISM_TEST_DATA)))

bench-growth: all ## what ten times the input costs, for each reader and export (ONLY=word for some)
	@python3 tests/bench/growth.py $(BUILD)/prism $(ONLY)

bench-engine: $(BUILD)/tests/bench/engine $(PEERS)/ready ## nodes a second, beside two peers from PyPI
	@python3 tests/bench/engine.py $< $(PEERS)/bin/python

bench-scale: $(BUILD)/tests/bench/scale all ## memory, frames, keys and time travel at 1,000,000 nodes
	@python3 tests/bench/scale.py $< $(BUILD)/prism

weights: $(BUILD)/tests/bench/weights ## train Countdown's scorer again, and rewrite its weights
	@$< search/domains/countdown/weights.h

picture: all ## redraw docs/prism.svg, the README's picture, from the program in tmux
	@.ci/packages python3 tmux
	@python3 tests/bench/picture.py $(BUILD)/prism docs/prism.svg

lint: ## check the code, the scripts and the manual
	@.ci/packages $(BUILD_PACKAGES) $(TEST_PACKAGES) $(LINT_PACKAGES)
	@echo clang-format
	@clang-format --dry-run --Werror $(SOURCES) $(HEADERS) $(filter %.js,$(WEB_SOURCES))
	shellcheck $(SHELL_SCRIPTS)
	mandoc -Tlint -Wwarning man/*
	@$(SUBMAKE) -s objects $(if $(findstring -Werror,$(CFLAGS)),,BUILD=$(BUILD)/strict CFLAGS='-O2 -Werror')
	@$(SUBMAKE) -s $(VENV)/ready
	$(VENV)/bin/ruff check -q --no-cache search tests
	$(VENV)/bin/ruff format -q --no-cache --check search tests
	$(VENV)/bin/mypy --config-file .mypy.ini --cache-dir $(BUILD)/mypy $(PYTHON_SOURCES)
	@$(SUBMAKE) -s tidy

format: $(VENV)/ready ## lay the code out
	clang-format -i $(SOURCES) $(HEADERS) $(filter %.js,$(WEB_SOURCES))
	$(VENV)/bin/ruff format -q --no-cache search tests

install: all ## install under PREFIX, within DESTDIR
	install -D -m 755 $(BUILD)/prism '$(DESTDIR)$(PREFIX)/bin/prism'
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/man/man1' man/*.1
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/man/man5' man/*.5
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/man/man7' man/*.7
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/prism/examples' examples/*.jsonl
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/prism/examples/lessons' examples/lessons/*
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/doc/prism' README.md LICENSE
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/doc/prism/docs' docs/*
	install -D -m 644 tui/completion.bash '$(DESTDIR)$(PREFIX)/share/bash-completion/completions/prism'

uninstall: ## remove what install put there
	cd '$(DESTDIR)$(PREFIX)' && rm -rf bin/prism share/prism share/doc/prism \
		share/bash-completion/completions/prism \
		$(foreach page,$(notdir $(wildcard man/*)),share/man/man$(subst .,,$(suffix $(page)))/$(page))

dist: ## pack the source as build/prism-VERSION.tar.gz
	@mkdir -p $(PACKAGES)
	@tar -czf $(PACKAGES)/prism-$(VERSION).tar.gz --sort=name --owner=0 --group=0 --numeric-owner \
		--mode=u+rw,go=rX --exclude=__pycache__ --transform 's,^,prism-$(VERSION)/,' $(DISTRIBUTED)
	@echo $(PACKAGES)/prism-$(VERSION).tar.gz

deb: all ## make a Debian package in build/
	@.ci/packages dpkg-dev
	@rm -rf $(PACKAGES)/deb
	@$(MAKE) -s --no-print-directory --old-file=$(BUILD)/prism install DESTDIR=$(PACKAGES)/deb PREFIX=/usr
	@.ci/make-deb $(PACKAGES)/deb $(VERSION) $(PACKAGES)

clean: ## remove the build folder
	rm -rf $(BUILD)

help: ## show this list
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 18

programs: $(BUILD)/prism $(UNIT_TESTS)

objects: $(call objects_of,$(SOURCES))

libraries:
	@pkg-config --exists $(LIBRARIES) 2>/dev/null || { \
		echo 'Some libraries are missing. `make run` installs them, or on Debian:'; \
		echo '  apt-get install $(BUILD_PACKAGES)'; exit 1; } >&2

$(BUILD)/prism: $(call objects_of,$(PROGRAM_SOURCES) $(LIBRARY_SOURCES))
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LINK_LIBRARIES)

# From an archive, each test links only what it uses.
$(BUILD)/tests/support.a: $(call objects_of,$(SUPPORT_SOURCES) $(LIBRARY_SOURCES))
	@rm -f $@
	$(AR) qcsT $@ $^

$(BUILD)/tests/unit/%_test: $(BUILD)/tests/unit/%_test.o $(BUILD)/tests/support.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lcmocka $(LINK_LIBRARIES)

# The fuzz targets reach into tui/, and run under cmocka or under libFuzzer.
FUZZ_OBJECTS := $(call objects_of,$(filter-out tui/main.c tests/fuzz/libfuzzer.c, \
	$(FUZZ_SOURCES) $(PROGRAM_SOURCES) $(LIBRARY_SOURCES)))

$(BUILD)/tests/unit/fuzz_test: $(BUILD)/tests/unit/fuzz_test.o $(FUZZ_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lcmocka $(LINK_LIBRARIES)

$(BUILD)/libfuzzer: $(BUILD)/tests/fuzz/libfuzzer.o $(FUZZ_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -fsanitize=fuzzer -o $@ $^ $(LINK_LIBRARIES)

$(BUILD)/tests/bench/bank: $(BUILD)/tests/bench/stock.o
$(BUILD)/tests/bench/engine $(BUILD)/tests/bench/scale: $(BUILD)/tests/bench/sprint.o
$(BENCH_PROGRAMS): %: %.o $(call objects_of,$(LIBRARY_SOURCES))
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LINK_LIBRARIES)

$(BUILD)/%.o: %.c | libraries
	@mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# The assembler reads these, so the compiler does not list them.
$(BUILD)/render/html.o: $(WEB_SOURCES)
$(BUILD)/render/eval/html.o: render/web/report.css
$(BUILD)/tui/train/python.o: $(wildcard search/train/python/*.*)
$(BUILD)/tui/teach/lesson.o: $(wildcard examples/lessons/* examples/*.jsonl)

# How many states the analyzer explores for a function. Its own default, 225000, takes four times as long.
ANALYSIS ?= 30000

tidy: $(patsubst %.c,$(BUILD)/tidy/$(ANALYSIS)/%.ok,$(SOURCES))

$(BUILD)/tidy/$(ANALYSIS)/%.ok: %.c $(HEADERS) .clang-tidy
	@mkdir -p $(@D)
	clang-tidy --quiet $< -- $(COMPILE_FLAGS) -Xclang -analyzer-config -Xclang max-nodes=$(ANALYSIS) \
		2>/dev/null
	@touch $@

$(VENV)/ready:
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install -q --disable-pip-version-check ruff==0.17.8 mypy==2.5.0 gguf==0.19.0 uv==0.13.15
	@touch $@

# llm-reasoners asks for PyTorch and more, of which its search needs only numpy and tqdm.
$(PEERS)/ready:
	python3 -m venv $(PEERS)
	$(PEERS)/bin/pip install -q --disable-pip-version-check treequest==0.3.3 numpy tqdm
	$(PEERS)/bin/pip install -q --disable-pip-version-check --no-deps llm-reasoners==1.0.2
	@touch $@

-include $(patsubst %.c,$(BUILD)/%.d,$(SOURCES))
