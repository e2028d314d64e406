# Rebuilds the shipped models with the suite's own executables. See docs/training.md.
# Run it through the top Makefile: make default-model DATA=/path/to/data
include training/data.mk
# Make must not delete the files between two pattern rules.
.SECONDARY:

SHIPPED := submito_tools/data
# A result is made again when the code that it went through has changed.
code_in = $(shell find $(addprefix submito_tools/,$(1)) -name '*.py')
FOLD_CODE := $(call code_in,cli/cluster_cv.py homology/blast.py homology/folds.py homology/searches.py)
MODEL_CODE := $(call code_in,bundle cli/train.py evaluation/cross_validation.py features graphs homology io methods predict \
	recipes numeric.py records.py) $(SHIPPED)/recipes/default.yaml
EVAL_CODE := $(call code_in,cli/evaluate.py evaluation confusion.py)
SEED := 0

$(OUT)/%.npz: $(OUT)/%.fasta $(SHIPPED)/recipes/default.yaml
	mito-features $< --recipe default -o $@

# The whole model, in three settings: the most identity that a training protein may have to a tested one.
# The model's card records the first.
SETTINGS := 0.3 0.7 0
ALL_PROTEINS := $(OUT)/tested.npz $(OUT)/extra.npz $(OUT)/tested.tsv $(OUT)/extra.tsv
TRAIN := mito-train $(OUT)/tested.npz $(OUT)/extra.npz --labels $(OUT)/tested.tsv $(OUT)/extra.tsv --seed $(SEED)
SPLIT := mito-cluster-cv $(OUT)/tested.fasta --labels $(OUT)/tested.tsv --extra $(OUT)/extra.fasta --seed $(SEED)

$(OUT)/hits.tsv: $(OUT)/tested.fasta $(OUT)/extra.fasta $(FOLD_CODE)
	$(SPLIT) --extra-search exact --save-hits $@ -o /dev/null

$(OUT)/identity-%.folds.tsv: $(OUT)/hits.tsv $(OUT)/tested.tsv
	$(SPLIT) --hits $< --min-identity $* -o $@

# One run, so that the encoder reads each protein once.
$(OUT)/default.zip $(SETTINGS:%=$(OUT)/identity-%.oof.tsv) &: $(SETTINGS:%=$(OUT)/identity-%.folds.tsv) $(ALL_PROTEINS) $(MODEL_CODE)
	$(TRAIN) --share-heads $(foreach s,$(SETTINGS),--folds $(OUT)/identity-$(s).folds.tsv --oof $(OUT)/identity-$(s).oof.tsv) \
		-o $(OUT)/default.zip

$(OUT)/identity-%.metrics.tsv: $(OUT)/identity-%.oof.tsv $(EVAL_CODE)
	mito-eval $< --labels $(OUT)/tested.tsv --folds $(OUT)/identity-$*.folds.tsv --by set -o $@

# The signal head, in TargetP's own folds. The other proteins lend it only their signals.
$(OUT)/signals.folds.tsv: $(OUT)/targetp2.fasta $(OUT)/targetp2.folds.tsv $(OUT)/targetp2-extra.fasta $(FOLD_CODE)
	mito-cluster-cv $< --keep-folds $(word 2,$^) --extra $(word 3,$^) --extra-search $(SIGNAL_SEARCH) -o $@
SIGNAL_SEARCH ?= fast

$(OUT)/signals-extra.tsv: $(OUT)/targetp2-extra.tsv
	awk -F'\t' -v OFS='\t' 'NR > 1 { $$2 = "unlocated" } 1' $< > $@

$(OUT)/signals.oof.tsv $(OUT)/signals-told.oof.tsv &: $(OUT)/targetp2.npz $(OUT)/targetp2-extra.npz $(OUT)/targetp2.tsv \
		$(OUT)/signals-extra.tsv $(OUT)/signals.folds.tsv training/recipes/signals.yaml $(MODEL_CODE)
	mito-train $(wordlist 1,2,$^) --labels $(wordlist 3,4,$^) --folds $(word 5,$^) --recipe $(word 6,$^) \
		--oof $(OUT)/signals.oof.tsv --oof-organism $(OUT)/signals-told.oof.tsv

# Fold 0 of each benchmark chose the heads' settings, so the others are also scored without it.
$(OUT)/%.roles.tsv: $(OUT)/%.tsv $(OUT)/%.folds.tsv
	awk -F'\t' -v OFS='\t' 'NR == FNR { fold[$$1] = $$3; next } \
		{ print $$0, FNR == 1 ? "role" : fold[$$1] == 0 ? "development" : "test" }' $(word 2,$^) $< > $@

$(OUT)/signals.metrics.tsv $(OUT)/signals-told.metrics.tsv: $(OUT)/%.metrics.tsv: $(OUT)/%.oof.tsv $(OUT)/targetp2.roles.tsv $(EVAL_CODE)
	mito-eval $< --labels $(word 2,$^) --by role -o $@

# The membrane head, in TMbed's own folds.
$(OUT)/membranes.oof.tsv $(OUT)/membranes.regions.tsv &: $(OUT)/tmbed.npz $(OUT)/tmbed.tsv $(OUT)/tmbed.folds.tsv \
		training/recipes/membranes.yaml $(MODEL_CODE)
	mito-train $< --labels $(word 2,$^) --folds $(word 3,$^) --recipe $(word 4,$^) \
		--oof $(OUT)/membranes.oof.tsv --oof-regions $(OUT)/membranes.regions.tsv

$(OUT)/membranes.metrics.tsv: $(OUT)/membranes.oof.tsv $(OUT)/membranes.regions.tsv $(OUT)/tmbed.roles.tsv $(EVAL_CODE)
	mito-eval $< --regions $(word 2,$^) --labels $(word 3,$^) --by role set -o $@

# mito-variant's figures, from a model that has seen no tested protein and no homologue of one.
$(OUT)/unrelated.tsv: $(OUT)/identity-0.3.folds.tsv $(OUT)/extra.tsv
	awk -F'\t' 'NR == FNR { free[$$1] = $$3 $$4 == ""; next } FNR == 1 || free[$$1]' $^ > $@

$(OUT)/unrelated.fasta: $(OUT)/unrelated.tsv $(OUT)/extra.fasta
	awk 'NR == FNR { kept[">" $$1]; next } /^>/ { wanted = $$1 in kept } wanted' $^ > $@

$(OUT)/unrelated.zip: $(OUT)/unrelated.npz $(OUT)/unrelated.tsv $(MODEL_CODE)
	mito-train $< --labels $(word 2,$^) --seed $(SEED) -o $@

$(OUT)/variants.md: $(OUT)/unrelated.zip $(OUT)/tested.fasta $(OUT)/tested.tsv training/variant_effects.py $(call code_in,variants)
	python training/variant_effects.py --model $< --fasta $(word 2,$^) --labels $(word 3,$^) --most 100 > $@

# What the first pass costs, for the same model.
$(OUT)/first-pass.metrics.tsv $(OUT)/no-first-pass.metrics.tsv: $(OUT)/%.metrics.tsv: $(OUT)/unrelated.zip $(OUT)/tested.fasta \
		$(OUT)/tested.tsv $(EVAL_CODE)
	mito-predict $(word 2,$^) --model $< $(filter --no-%,--$*) -o $(OUT)/$*.tsv
	mito-eval $(OUT)/$*.tsv --labels $(word 3,$^) --by set -o $@

METRICS := $(patsubst %,$(OUT)/%.metrics.tsv,$(SETTINGS:%=identity-%) signals signals-told membranes first-pass no-first-pass)

.PHONY: default-model ship-model ship-out-of-fold
default-model: $(METRICS) $(OUT)/variants.md ship-model ship-out-of-fold
	@echo "The figures for docs/default-model.md are in $(METRICS) $(OUT)/variants.md"

ship-model: $(OUT)/default.zip
	cp $< $(SHIPPED)/models/default.zip

# Shuffled and shortened copies are no UniProt entries, so they are left out.
ship-out-of-fold: $(OUT)/identity-0.3.oof.tsv
	mkdir -p $(SHIPPED)/out_of_fold
	grep -Ev '^[^[:space:]]+_(shuffled|mature)[[:space:]]' $< | sed 's/default-custom:/default:/' \
		| gzip -9n > $(SHIPPED)/out_of_fold/default.tsv.gz

# The script keeps each finished step, so its folder is emptied when the code changes.
$(BUILD)/published/code: $(MODEL_CODE) $(EVAL_CODE) $(FOLD_CODE) $(call code_in,profiles) $(wildcard training/published*.py) \
		$(wildcard training/recipes/* $(SHIPPED)/recipes/*)
	rm -rf $(@D) && mkdir -p $(@D) && touch $@

PUBLISHED := SUBMITO_CACHE=$(BUILD)/cache python training/published.py --data $(DATA) --db $(BUILD)/swissprot2014.fasta \
	--out $(BUILD)/published
PARTS ?= deepmito pspcp grid depth exact exact-pspcp

.PHONY: published-models published-tables
published-models: $(BUILD)/swissprot2014.fasta $(BUILD)/published/code
	$(PUBLISHED) models

published-tables: $(BUILD)/swissprot2014.fasta $(BUILD)/published/code
	$(PUBLISHED) $(PARTS)
