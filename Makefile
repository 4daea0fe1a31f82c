# A short front for CMake. Each target first installs the Debian packages that it lacks.
BUILD ?= build
JOBS ?= $(shell nproc 2>/dev/null || echo 2)
CMAKE_FLAGS ?=
MAKEFLAGS += --no-print-directory

install_packages = scripts/install-packages.sh
configure = cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS)
compile = cmake --build $(BUILD) -j $(JOBS)
run_tests = ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure --no-tests=error

.PHONY: all probe windows install package demo tests test test-all coverage lint fuzz bench study study-engines study-recordings clean

all:
	@$(install_packages) build
	$(configure) -DBLITREF_TESTS=OFF
	$(compile)

probe:
	@$(install_packages) probe
	$(MAKE) -C probe OUT=$(abspath $(BUILD))/probe

windows:
	@$(install_packages) windows
	scripts/windows-libraries.sh $(BUILD)/windows/libraries
	PKG_CONFIG_LIBDIR=$(abspath $(BUILD))/windows/libraries/lib/pkgconfig cmake -S . -B $(BUILD)/windows \
		--log-level=WARNING --toolchain cmake/mingw-w64.cmake -DBLITREF_TESTS=OFF -DBLITREF_VIDEO=ON \
		-DBLITREF_LICENCES=$(abspath $(BUILD))/windows/libraries/licences $(CMAKE_FLAGS)
	cmake --build $(BUILD)/windows -j $(JOBS) --target all checksum package

install: all
	cmake --install $(BUILD) $(if $(PREFIX),--prefix $(PREFIX))

package: all
	@$(install_packages) package
	cd $(BUILD) && cpack

demo: all
	@examples/demo.sh $(BUILD)/blitref $(BUILD)/demo

tests:
	@$(install_packages) build test
	$(configure) -DBLITREF_TESTS=ON
	$(compile)

test: tests
	$(run_tests) -LE heavy

test-all:
	@$(install_packages) probe windows package test-all engines
	$(MAKE) tests
	$(run_tests)

# Early inlining would count a branch once for each caller, and threads would race for the counters.
coverage:
	@$(install_packages) coverage
	rm -rf $(BUILD)/coverage
	OMP_THREAD_LIMIT=1 $(MAKE) test BUILD=$(BUILD)/coverage CMAKE_FLAGS="-DCMAKE_BUILD_TYPE=None \
		-DCMAKE_C_FLAGS='-O1 -fno-early-inlining --coverage -fprofile-update=single'"
	gcovr --filter src/ --exclude src/cli/ --exclude src/commands/ --branches --print-summary --output $(BUILD)/coverage/branches.txt $(BUILD)/coverage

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

study-engines:
	@$(install_packages) build test engines
	$(configure)
	$(compile) --target blitref
	/usr/bin/python3 -B -m bench.study.engines --build $(BUILD) $(OPTIONS)

study-recordings:
	@$(install_packages) build test bench
	$(configure)
	$(compile) --target blitref gles-port
	/usr/bin/python3 -B -m bench.recordings make judge --build $(BUILD) --jobs $(JOBS) $(OPTIONS)

clean:
	rm -rf $(BUILD)
