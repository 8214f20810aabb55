# A thin front to CMake, which also works on its own.
#   make                 install what is missing and build build/bin/runner
#   make run             the same, then run the hotspot experiment
#   make test            the same, then build and run all tests
#   make test-gpu        only the tests that need a GPU
#   make test-cluster    the tests that need Slurm, on a private one-machine cluster
#   make test-sanitized  all tests under AddressSanitizer and UndefinedBehaviorSanitizer
#   make package         write a tarball and a .deb to build/
#   make test-package    install from those and from a fresh clone, and run an experiment from each
#   make benchmark       measure the figures of docs/performance.md on a GPU
#   make lint            check formatting, host code and scripts
#   make fuzzers         build a fuzzer for each parser
#   make fuzz            the same, then run each for FUZZ_SECONDS
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
FUZZ_SECONDS ?= 60

configure = cmake -S . -B $(1) -G Ninja --log-level=WARNING $(CMAKE_FLAGS) $(2)
compile = cmake --build $(1) --parallel $(JOBS) --target $(2)

.PHONY: build run test test-gpu test-cluster test-sanitized benchmark package test-package lint fuzzers fuzz setup clean
.NOTPARALLEL:

build: setup
	$(call configure,build)
	$(call compile,build,runner)

run: build
	build/bin/runner experiments/hotspot.yaml

test: build
	$(call compile,build,tests)
	scripts/run-tests build $(JOBS)

# 77 means that every test was skipped, and each has said why.
test-gpu: build
	$(call compile,build,test_gpu)
	build/bin/test_gpu || [ $$? -eq 77 ]

test-cluster: build
	$(call compile,build,test_cluster)
	@scripts/install-slurm build/slurm
	scripts/with-slurm build/slurm build/bin/test_cluster --test-suite=slurm

# The CUDA driver maps memory in the gap that AddressSanitizer would guard.
test-sanitized: setup
	$(call configure,build-sanitized,-DRUNNER_SANITIZE=ON)
	$(call compile,build-sanitized,tests)
	ASAN_OPTIONS=protect_shadow_gap=0:$$ASAN_OPTIONS scripts/run-tests build-sanitized $(JOBS)

benchmark: build
	scripts/benchmark build/bin/runner results/benchmark.db

package: build
	cpack --config build/CPackConfig.cmake -B build

test-package: build
	tests/package/check packages build
	tests/package/check clone $(JOBS)

lint: setup
	@scripts/install-packages lint
	$(call configure,build-lint)
	scripts/lint build-lint $(JOBS)

fuzzers:
	@scripts/install-packages build fuzz
	cmake -S tests/fuzz -B build-fuzz -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++-22
	$(call compile,build-fuzz,all)

fuzz: fuzzers
	scripts/fuzz build-fuzz $(FUZZ_SECONDS)

setup:
	@scripts/install-packages build
	@scripts/install-toolkit

clean:
	rm -rf build build-sanitized build-lint build-fuzz build-js
