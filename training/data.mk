# The proteins and labels behind the default model. See docs/training.md.
.DELETE_ON_ERROR:
DATA ?= ../shared/data
BUILD ?= build
OUT ?= $(BUILD)/model
SWISSPROT_PACKAGE ?= $(BUILD)/metastudent-data/usr/share/metastudent-data/dataset_201401
SETS := $(DATA)/benchmarks
TABLES := $(BUILD)/tables
DATASET_CODE := $(wildcard submito_tools/datasets/*.py) $(addprefix submito_tools/, \
	cli/dataset.py io/uniprot.py io/labels.py io/headers.py io/fasta.py records.py homology/neighbours.py homology/searches.py)

$(SWISSPROT_PACKAGE):
	mkdir -p $(BUILD) && cd $(BUILD) && apt-get download metastudent-data && dpkg -x metastudent-data_*.deb metastudent-data

$(BUILD)/swissprot2014.%: training/debian_swissprot.py | $(SWISSPROT_PACKAGE)
	python $< $(SWISSPROT_PACKAGE) $* > $@

$(TABLES)/targetp2.tsv: $(SETS)/targetp2.tsv $(SETS)/targetp2.fasta.gz
$(TABLES)/tmbed.tsv: $(SETS)/tmbed.tsv.gz
$(TABLES)/scl2205.tsv: $(DATA)/uniprot/scl2205.tsv.gz
$(TABLES)/ecoli.tsv: $(DATA)/proteomes/ecoli.fasta.gz
$(TABLES)/peptides_any.tsv: $(DATA)/uniprot/peptides_any.tsv.gz
$(TABLES)/%.tsv: training/label_tables.py
	mkdir -p $(@D) && python $< $(DATA) $* > $@

# Earlier downloads win when two give a protein the same level of evidence.
LISTED := sm424-18 m4-585 submitopred-570 m495 sml3-983
LOCATIONS := $(addprefix $(DATA)/uniprot/,human_mito.tsv human_other.tsv.gz yeast.tsv) $(LISTED:%=$(SETS)/%.tsv)
MORE_LOCATIONS := $(DATA)/uniprot/rodents.tsv.gz $(TABLES)/scl2205.tsv $(TABLES)/ecoli.tsv
TARGETS := $(DATA)/uniprot/peptides_experimental.tsv.gz $(TABLES)/targetp2.tsv $(TABLES)/tmbed.tsv \
	$(TABLES)/peptides_any.tsv $(DATA)/uniprot/yeast_topology.tsv.gz
GO_TERMS := $(BUILD)/swissprot2014.tsv
PROTEOMES := $(patsubst %,$(DATA)/proteomes/%.fasta.gz,human yeast pombe ecoli)
SEQUENCES := $(LISTED:%=$(SETS)/%.fasta)
DATASET := mito-dataset --evidence any --sequences $(SEQUENCES) --proteomes $(PROTEOMES)

# Every protein that has more than GO terms, and a thinned selection of those that have not.
$(OUT)/known.fasta $(OUT)/known.tsv &: $(LOCATIONS) $(MORE_LOCATIONS) $(TARGETS) $(GO_TERMS) $(SEQUENCES) $(PROTEOMES) $(DATASET_CODE)
	$(DATASET) --keep-unplaced --keep-dual --keep-unlocated --keep-lookalikes --vet-go \
		--thin-only-go --max-identity 0.7 --max-negatives 3000 \
		--fasta $(OUT)/known.fasta --labels $(OUT)/known.tsv $(LOCATIONS) $(MORE_LOCATIONS) $(TARGETS) $(GO_TERMS)

# The negatives that are tested: an even sample of human, yeast and all of Swiss-Prot, from every location.
$(OUT)/negatives.fasta $(OUT)/negatives.tsv &: $(LOCATIONS) $(GO_TERMS) $(SEQUENCES) $(PROTEOMES) $(DATASET_CODE)
	$(DATASET) --only-negatives --max-negatives 1500 \
		--fasta $(OUT)/negatives.fasta --labels $(OUT)/negatives.tsv $(LOCATIONS) $(GO_TERMS)

DATA_SETS := $(foreach set,tested extra targetp2 targetp2-extra tmbed,$(OUT)/$(set).fasta $(OUT)/$(set).tsv) \
	$(OUT)/targetp2.folds.tsv $(OUT)/tmbed.folds.tsv
$(DATA_SETS) &: training/data_sets.py $(foreach set,known negatives,$(OUT)/$(set).fasta $(OUT)/$(set).tsv) \
		$(TABLES)/targetp2.tsv $(TABLES)/tmbed.tsv
	python $< --benchmarks $(SETS) --tables $(TABLES) --out $(OUT)

.PHONY: data-sets
data-sets: $(DATA_SETS)
