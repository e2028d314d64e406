# Set-up, tests and benchmarks. Everything installs into the checkout, apart from Debian packages.
.DELETE_ON_ERROR:
PYTHON ?= python3
# Targets are relative, here and in engines/, because Make cannot name one that has a space in it.
VENV ?= .venv
FASTA ?= examples/proteins.fasta
OUT ?= results/$(basename $(notdir $(FASTA:.gz=))).predictions.tsv
export PATH := $(abspath $(VENV))/bin:$(PATH)

.PHONY: predict test lint
predict: $(VENV)/.predict
	mito-predict "$(FASTA)" -o "$(OUT)"
	@echo "The predictions are in $(OUT)"

test: $(VENV)/.develop
	scripts/apt-install ncbi-blast+ mmseqs2 chromium chromium-driver firefox-esr
	pytest $(PYTEST_ARGS)

lint: $(VENV)/.develop
	ruff check .
	ruff format --check .
	mypy

$(VENV)/bin/python:
	$(PYTHON) -m venv "$(VENV)"

$(VENV)/.predict: setup.cfg | $(VENV)/bin/python
	"$(VENV)/bin/python" -m pip install --quiet --retries 1 --editable .
	touch "$@"

$(VENV)/.develop: setup.cfg | $(VENV)/bin/python
	"$(VENV)/bin/python" -m pip install --quiet --editable ".[train,test]"
	touch "$@" "$(VENV)/.predict"

# These need the data folder that docs/training.md describes: make default-model DATA=/path/to/data
.PHONY: default-model published-models published-tables
default-model published-models published-tables: $(VENV)/.develop
	scripts/apt-install ncbi-blast+ mmseqs2
	$(MAKE) -f training/Makefile $@

-include engines/*.mk

# make benchmark DB=swissprot.fasta; see docs/benchmarks.md. It comes last because it uses the engines' variables.
.PHONY: benchmark
benchmark: $(VENV)/.develop $(NEXTFLOW_ENGINE) $(GALAXY_DIR)/server.installed $(GALAXY_DIR)/client.installed
	scripts/apt-install ncbi-blast+ mmseqs2 procps iproute2 gettext-base
	python benchmarks/run.py --db "$(DB)" --nextflow "$(NEXTFLOW)" --galaxy "$(abspath $(GALAXY_DIR))" $(BENCHMARK_ARGS)
