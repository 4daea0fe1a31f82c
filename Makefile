# A short front for CMake. Each target first installs the Debian packages that it lacks.
BUILD ?= build
JOBS ?= $(shell nproc 2>/dev/null || echo 2)
CMAKE_FLAGS ?=
MAKEFLAGS += --no-print-directory

install_packages = scripts/install-packages.sh
configure = cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS)
compile = cmake --build $(BUILD) -j $(JOBS)
run_tests = ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure --no-tests=error

.PHONY: all probe demo tests test test-all lint bench study clean

all:
	@$(install_packages) build
	$(configure) -DBLITREF_TESTS=OFF
	$(compile)

probe:
	@$(install_packages) probe
	$(MAKE) -C probe OUT=$(abspath $(BUILD))/probe

demo: all
	@examples/demo.sh $(BUILD)/blitref $(BUILD)/demo

tests:
	@$(install_packages) build test
	$(configure) -DBLITREF_TESTS=ON
	$(compile)

test: tests
	$(run_tests) -LE heavy

test-all:
	@$(install_packages) probe test-all
	$(MAKE) tests
	$(run_tests)

lint:
	@$(install_packages) build test lint
	$(configure) -DBLITREF_TESTS=ON
	BUILD=$(BUILD) scripts/lint.sh $(FILES)

fuzz: tests
	@$(install_packages) lint
	BUILD=$(BUILD) scripts/fuzz.sh $(or $(SECONDS),900) $(ONLY)

bench: all
	@$(install_packages) test bench
	bench/run.sh $(BUILD) $(ONLY)

study:
	@$(install_packages) build test bench
	$(configure)
	$(compile) --target blitref gles-port
	/usr/bin/python3 -B -m bench.study --build $(BUILD) $(OPTIONS)

clean:
	rm -rf $(BUILD)
