# Rebuilds the shipped models with the suite's own executables. See docs/training.md.
# Run it through the top Makefile: make default-model DATA=/path/to/data
.DELETE_ON_ERROR:
DATA ?= ../shared/data
OUT ?= build/model
SWISSPROT_PACKAGE ?= build/metastudent-data/usr/share/metastudent-data/dataset_201401
MODELS := submito_tools/data/models
SETS := $(DATA)/benchmarks
SEED ?= 0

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
	$(DATASET) --exclude $< --keep-unplaced --keep-dual --max-identity 0.6 --max-negatives 5400 \
		--fasta $(OUT)/extra.fasta --labels $(OUT)/extra.tsv

$(OUT)/folds.tsv: $(OUT)/tested.fasta $(OUT)/extra.fasta
	mito-cluster-cv $< --labels $(OUT)/tested.tsv --extra $(OUT)/extra.fasta --seed $(SEED) -o $@

$(OUT)/%.npz: $(OUT)/%.fasta
	mito-features $< --recipe default -o $@

$(OUT)/default.zip $(OUT)/oof.tsv &: $(OUT)/tested.npz $(OUT)/extra.npz $(OUT)/folds.tsv submito_tools/data/recipes/default.yaml
	mito-train $(OUT)/tested.npz $(OUT)/extra.npz --labels $(OUT)/tested.tsv $(OUT)/extra.tsv --recipe default \
		--folds $(OUT)/folds.tsv --oof $(OUT)/oof.tsv --seed $(SEED) -o $(OUT)/default.zip

$(OUT)/metrics.tsv: $(OUT)/oof.tsv
	mito-eval $< --labels $(OUT)/tested.tsv --folds $(OUT)/folds.tsv --by kingdom elsewhere source -o $@

# Two harder tests of the same recipe: without the extra proteins, and with no blastp hit at all left in training.
SM424 := --labels $(OUT)/sm424-18.tsv
UNSCREENED := --recipe training/recipes/default-unscreened.yaml --seed $(SEED)

$(OUT)/alone.folds.tsv: $(OUT)/sm424-18.fasta
	mito-cluster-cv $< $(SM424) --seed $(SEED) -o $@

$(OUT)/alone.oof.tsv: $(OUT)/sm424-18.npz $(OUT)/alone.folds.tsv
	mito-train $< $(SM424) $(UNSCREENED) --folds $(OUT)/alone.folds.tsv --oof $@

$(OUT)/no-hit.folds.tsv: $(OUT)/sm424-18.fasta $(OUT)/extra.fasta
	mito-cluster-cv $< $(SM424) --extra $(OUT)/extra.fasta --min-identity 0 --seed $(SEED) -o $@

$(OUT)/no-hit.oof.tsv: $(OUT)/sm424-18.npz $(OUT)/extra.npz $(OUT)/no-hit.folds.tsv
	mito-train $< $(OUT)/extra.npz $(SM424) $(OUT)/extra.tsv $(UNSCREENED) --folds $(OUT)/no-hit.folds.tsv --oof $@

$(OUT)/%.metrics.tsv: $(OUT)/%.oof.tsv
	mito-eval $< $(SM424) --folds $(OUT)/$*.folds.tsv -o $@

.PHONY: default-model
default-model: $(OUT)/metrics.tsv $(OUT)/alone.metrics.tsv $(OUT)/no-hit.metrics.tsv
	cp $(OUT)/default.zip $(MODELS)/default.zip

PUBLISHED := SUBMITO_CACHE=build/cache python training/published.py --data $(DATA) --db build/swissprot2014.fasta --out build/published
PARTS ?= deepmito pspcp grid depth exact

.PHONY: published-models published-tables
published-models: build/swissprot2014.fasta
	$(PUBLISHED) models

published-tables: build/swissprot2014.fasta
	$(PUBLISHED) $(PARTS)
