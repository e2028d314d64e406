# Rebuilds the shipped models with the suite's own executables. See docs/training.md.
# Run it through the top Makefile: make default-model DATA=/path/to/data
.DELETE_ON_ERROR:
DATA ?= ../shared/data
OUT ?= build/model
SWISSPROT_PACKAGE ?= build/metastudent-data/usr/share/metastudent-data/dataset_201401
MODELS := submito_tools/data/models
SETS := $(DATA)/benchmarks

$(SWISSPROT_PACKAGE):
	mkdir -p build && cd build && apt-get download metastudent-data && dpkg -x metastudent-data_*.deb metastudent-data

build/swissprot2014.%: | $(SWISSPROT_PACKAGE)
	python training/debian_swissprot.py $(SWISSPROT_PACKAGE) $* > $@

# Earlier downloads win when two give a protein the same level of evidence.
LISTED := m4-585 submitopred-570 m495 sml3-983
DOWNLOADS := $(DATA)/uniprot/human_mito.tsv $(DATA)/uniprot/human_other.tsv.gz $(DATA)/uniprot/yeast.tsv \
	$(LISTED:%=$(SETS)/%.tsv) build/swissprot2014.tsv
DATASET := mito-dataset $(DOWNLOADS) --evidence any --sequences $(LISTED:%=$(SETS)/%.fasta) $(DATA)/proteomes/yeast.fasta.gz

# The proteins that are tested: SM424-18, and negatives from every download and location.
$(OUT)/tested.fasta $(OUT)/tested.tsv $(OUT)/sm424-18.fasta &: build/swissprot2014.tsv
	$(DATASET) --exclude $(SETS)/sm424-18.fasta --only-negatives --max-negatives 1500 \
		--fasta $(OUT)/negatives.fasta --labels $(OUT)/negatives.tsv
	mito-dataset $(SETS)/sm424-18.tsv --sequences $(SETS)/sm424-18.fasta --evidence any --max-identity 1 \
		--fasta $(OUT)/sm424-18.fasta --labels $(OUT)/sm424-18.tsv
	cat $(OUT)/sm424-18.fasta $(OUT)/negatives.fasta > $(OUT)/tested.fasta
	{ cat $(OUT)/sm424-18.tsv; tail -n +2 $(OUT)/negatives.tsv; } > $(OUT)/tested.tsv

# The proteins that are only trained on.
$(OUT)/extra.fasta $(OUT)/extra.tsv &: $(OUT)/tested.fasta
	$(DATASET) --exclude $< --keep-unplaced --keep-dual --max-identity 0.6 --max-negatives 12000 \
		--fasta $(OUT)/extra.fasta --labels $(OUT)/extra.tsv

# Human and yeast proteins with a compartment, for the test of second compartments.
$(OUT)/uniprot.fasta $(OUT)/uniprot.tsv &:
	mito-dataset $(DATA)/uniprot/human_mito.tsv $(DATA)/uniprot/yeast.tsv --sequences $(DATA)/proteomes/yeast.fasta.gz \
		--evidence any --keep-dual --max-negatives 0 --max-identity 1 \
		--fasta $(OUT)/uniprot.fasta --labels $(OUT)/uniprot.tsv

$(OUT)/%.npz: $(OUT)/%.fasta
	mito-features $< --recipe default -o $@

$(OUT)/%.npz: $(SETS)/%.fasta
	mito-features $< --recipe default -o $@

.PHONY: default-model
default-model: PARTS = compartments screen harder ablation second install
default-model: $(patsubst %,$(OUT)/%.npz,tested extra submitopred-570 m4-585 uniprot)
	python training/default_model.py --benchmarks $(SETS) --out $(OUT) $(PARTS)

PUBLISHED := SUBMITO_CACHE=build/cache python training/published.py --data $(DATA) --db build/swissprot2014.fasta --out build/published
PARTS ?= deepmito pspcp grid depth exact

.PHONY: published-models published-tables
published-models: build/swissprot2014.fasta
	$(PUBLISHED) models

published-tables: build/swissprot2014.fasta
	$(PUBLISHED) $(PARTS)
