NEXTFLOW_HOME := .engines/nextflow
# A nextflow on PATH comes first. Without one, the engine is put together from Maven Central.
NEXTFLOW := $(or $(shell command -v nextflow),$(CURDIR)/engines/nextflow/nextflow)
NEXTFLOW_ENGINE := $(if $(findstring $(CURDIR)/engines/,$(NEXTFLOW)),$(NEXTFLOW_HOME)/.resolved)

.PHONY: test-nextflow test-slurm
test-nextflow test-slurm test-conda: export NEXTFLOW := $(NEXTFLOW)

$(NEXTFLOW_HOME)/.resolved: engines/nextflow/pom.xml
	command -v mvn >/dev/null || scripts/apt-install default-jre-headless maven
	rm -rf "$(NEXTFLOW_HOME)/lib"
	mvn --batch-mode --quiet --file $< dependency:copy-dependencies \
		-DincludeScope=runtime -DoutputDirectory="$(abspath $(NEXTFLOW_HOME))/lib"
	touch "$@"

test-nextflow: $(VENV)/.develop $(NEXTFLOW_ENGINE)
	scripts/apt-install ncbi-blast+ mmseqs2 procps
	python -m pytest engines/nextflow --ignore engines/nextflow/test_slurm.py $(PYTEST_ARGS)

# The cluster has no network, so the weights are fetched first.
test-slurm: $(VENV)/.develop $(NEXTFLOW_ENGINE)
	scripts/apt-install slurmctld slurmd slurm-client munge iproute2 procps
	mito-predict --quiet --fetch-weights "$(NEXTFLOW_HOME)/weights"
	TEST_WEIGHTS="$(abspath $(NEXTFLOW_HOME))/weights" engines/nextflow/with-slurm \
		python -m pytest engines/nextflow/test_slurm.py $(PYTEST_ARGS)
