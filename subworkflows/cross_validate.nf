// Scores recipes on the same folds, with a task for each recipe and batch of folds.

include { MITO_EVAL } from '../modules/mito_eval'
include { MITO_FEATURES } from '../modules/mito_features'
include { MITO_FOLDS } from '../modules/mito_folds'
include { MITO_MERGE as MERGE_FOLDS ; MITO_MERGE as MERGE_FOLD_ORGANISM ; MITO_MERGE as MERGE_FOLD_REGIONS } from '../modules/mito_merge'
include { MITO_TRAIN as TRAIN_FOLD } from '../modules/mito_train'

def byRecipe(parts) {
    return parts.map { meta, part -> [meta.recipe, part] }.groupTuple(sort: { part -> part.name })
}

def inInputOrder(tables, proteins) {
    return byRecipe(tables).combine(proteins).map { recipe, files, _meta, fasta -> [recipe, files, fasta, 'tsv'] }
}

workflow CROSS_VALIDATE {
    take:
    recipes // list: [meta, name, file]
    chunks // from PREPARE
    needs // from NEEDS, like the weights
    weights
    proteins // from DATASET, like the next two
    labels
    folds
    folds_per_task // 0 to choose by the recipe
    with_regions
    with_organism
    compare // [name, file]

    main:
    def inputs = chunks.map { meta, fasta, profiles, recipe ->
        [[id: "${recipe.id}.${meta.id}".toString(), recipe: recipe], fasta, profiles] + recipes.find { item -> item[0] == recipe }.tail()
    }
    MITO_FEATURES(inputs, weights)
    features = byRecipe(MITO_FEATURES.out.features)
        .join(needs)
        .map { recipe, files, list -> [recipe, files, 'encoding_in_training' in list] }

    MITO_FOLDS(folds)
    def jobs = features.combine(folds).combine(MITO_FOLDS.out.numbers).flatMap { recipe, files, encodes, table, list ->
        def numbers = list.readLines()
        // Folds that share a task encode their proteins only once.
        numbers.collate(folds_per_task ?: encodes ? numbers.size() : 1).collect { batch ->
            [[id: "${recipe.id}.fold_${batch[0]}".toString(), recipe: recipe], files, encodes, table, batch]
        }
    }
    TRAIN_FOLD(jobs, labels, weights, with_regions, with_organism)

    MERGE_FOLDS(inInputOrder(TRAIN_FOLD.out.predictions, proteins))
    MERGE_FOLD_ORGANISM(inInputOrder(TRAIN_FOLD.out.with_organism, proteins))
    MERGE_FOLD_REGIONS(byRecipe(TRAIN_FOLD.out.regions).map { recipe, files -> [recipe, files, [], 'tsv'] })
    predictions = with_regions
        ? MERGE_FOLDS.out.merged.join(MERGE_FOLD_REGIONS.out.merged)
        : MERGE_FOLDS.out.merged.map { recipe, table -> [recipe, table, []] }
    MITO_EVAL(predictions, labels, folds, compare)
    metrics = MITO_EVAL.out.metrics

    emit:
    features // [recipe's meta, files, whether training encodes]
    predictions // [recipe's meta, table, regions or []]
    metrics
}
