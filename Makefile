# The project's commands. Each installs what it lacks (scripts/setup); CMake does the building.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += --no-print-directory

TEST_OPTIONS = -DTINE_TESTS=ON -DTINE_WERROR=ON
C_FILES = $(shell find $(wildcard bench cli compiler examples runtime tests) -name '*.[ch]' -o -name '*.[ch]pp')

.PHONY: tine deb demo test sweep sanitize packages lint format fuzz conformance bench peers counts clean
.NOTPARALLEL:

tine:
	@scripts/setup build
	cmake -B build
	cmake --build build --parallel $(JOBS) --target tine

deb: tine
	@scripts/setup deb
	cd build && cpack

demo:
	@scripts/setup demo
	@$(MAKE) tine
	@scripts/demo

test: FOLDER = build
test: CHOICE = -m "not sweep"
sanitize: FOLDER = build-sanitize
sanitize: TEST_OPTIONS += -DTINE_SANITIZE=ON
test sanitize:
	@scripts/setup test
	cmake -B $(FOLDER) $(TEST_OPTIONS)
	cmake --build $(FOLDER) --parallel $(JOBS)
	cd $(FOLDER) && ctest --parallel $(JOBS) --output-on-failure --no-tests=error
	TINE="$(CURDIR)/$(FOLDER)/tine" .venv/bin/pytest -n 2 $(CHOICE) tests/cli
	$(if $(filter test,$@),.venv/bin/python bench/counts.py)

sweep: tine
	@scripts/setup test
	.venv/bin/pytest -n 2 -m sweep tests/cli

# Installs the committed tree as a wheel and the built one as a .deb, and uses both outside the checkout.
packages: deb
	@scripts/setup test
	.venv/bin/pytest tests/packages

lint:
	@scripts/setup lint
	@echo clang-format-14 --dry-run --Werror ...
	@clang-format-14 --dry-run --Werror $(C_FILES)
	.venv/bin/ruff format --check
	.venv/bin/ruff check
	.venv/bin/mypy
	.venv/bin/mypy examples/denoiser/*.py
	.venv/bin/python scripts/check_includes.py
	cmake -B build $(TEST_OPTIONS)
	cmake --build build --parallel $(JOBS) --target tine
	.venv/bin/python scripts/tidy.py build

format:
	@scripts/setup lint
	@echo clang-format-14 -i ...
	@clang-format-14 -i $(C_FILES)
	.venv/bin/ruff check --select I --fix
	.venv/bin/ruff format

fuzz: tine
	@scripts/setup fuzz
	cmake -B build-fuzz -DCMAKE_C_COMPILER=clang-19 -DTINE_TESTS=ON -DTINE_SANITIZE=ON -DTINE_FUZZ=ON
	cmake --build build-fuzz --parallel $(JOBS) --target fuzz
	.venv/bin/python tests/fuzz/run.py

conformance: tine
	@scripts/setup conformance
	.venv-conformance/bin/pytest tests/conformance/test_modules.py tests/cli/test_manual.py
	.venv-conformance/bin/python tests/conformance/onnx_nodes.py
	.venv-conformance/bin/python tests/conformance/opinfo.py
	.venv-conformance/bin/python tests/conformance/architectures.py
	.venv-conformance/bin/python tests/conformance/random_modules.py
	.venv-conformance/bin/python tests/conformance/tflite_operators.py

# MLPERF is a folder of MLPerf Tiny's .tflite files, and CADENCE one that bench/export.py has filled.
bench: tine
	@test -n "$(MLPERF)$(CADENCE)" || { echo "usage: make bench [MLPERF=FOLDER] [CADENCE=FOLDER]" >&2; exit 2; }
	@scripts/setup bench
	$(if $(MLPERF),.venv/bin/python bench/cortex_m.py "$(MLPERF)")
	$(if $(CADENCE),.venv/bin/python bench/hexagon.py "$(CADENCE)")

# MODELS are .tflite and .onnx files, each with an .npz of inputs and answers. Converting takes half an hour, once.
PEERS = .venv-peers/bin/python
TEN = rnnt_encoder rnnt_predictor rnnt_joiner babyllama mobilenet_v2 resnet18 resnet50 vit_b_16 wav2vec2 yolo26n
peers: tine
	@scripts/setup peers
	$(if $(MODELS),$(PEERS) bench/compare.py build/peers/work $(MODELS))
	test -e build/peers/yolo26n.npz || $(PEERS) bench/export.py build/peers $(TEN)
	$(PEERS) bench/compare.py build/peers/work $(TEN:%=build/peers/%.pt2)
	$(PEERS) bench/compare.py build/peers/work $(TEN:%=build/peers/%.pt2) --int8
	test -e build/peers/half/yolo26n.npz || $(PEERS) bench/export.py build/peers/half yolo26n --half
	$(PEERS) bench/compare.py build/peers/half/work build/peers/half/yolo26n.pt2 --half
	$(PEERS) bench/threads.py build/peers/work $(patsubst %,build/peers/%.pt2,resnet50 vit_b_16 yolo26n)

# Records the instruction counts that the tests hold.
counts: tine
	@scripts/setup bench
	.venv/bin/python bench/counts.py --record $(if $(MLPERF),--mlperf "$(MLPERF)")

clean:
	rm -rf build build-sanitize build-fuzz
