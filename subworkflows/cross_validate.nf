// Scores recipes on the same folds, with a task for each recipe and fold.

include { MITO_EVAL } from '../modules/mito_eval'
include { MITO_FEATURES } from '../modules/mito_features'
include { MITO_MERGE as MERGE_FOLDS } from '../modules/mito_merge'
include { MITO_TRAIN as TRAIN_FOLD } from '../modules/mito_train'

workflow CROSS_VALIDATE {
    take:
    recipes // list: [meta, name, file]
    chunks // from PREPARE
    weights
    proteins // from DATASET
    labels
    folds
    folds_per_task

    main:
    def inputs = chunks.map { meta, fasta, profiles, recipe ->
        [[id: "${recipe.id}.${meta.id}".toString(), recipe: recipe], fasta, profiles] + recipes.find { item -> item[0] == recipe }.tail()
    }
    MITO_FEATURES(inputs, weights)
    features = MITO_FEATURES.out.features.map { meta, part -> [meta.recipe, part] }.groupTuple(sort: { part -> part.name })

    def batches = folds.flatMap { table ->
        def numbers = table.splitCsv(header: true, sep: '\t').findResults { row -> row.fold ? row.fold.toBigDecimal().intValue() : null }
        def groups = numbers.toUnique().sort().collate(folds_per_task)
        numbers ? groups.collect { group -> [table, group] } : error("--folds: ${table.name} needs a tab-separated column named fold")
    }
    def jobs = features.combine(batches).map { recipe, files, table, numbers ->
        [[id: "${recipe.id}.fold_${numbers[0]}".toString(), recipe: recipe], files, table, numbers]
    }
    TRAIN_FOLD(jobs, labels)

    def tables = TRAIN_FOLD.out.predictions.map { meta, table -> [meta.recipe, table] }.groupTuple(sort: { table -> table.name })
    MERGE_FOLDS(tables.combine(proteins).map { recipe, files, _meta, fasta -> [recipe, files, fasta, 'tsv'] })
    predictions = MERGE_FOLDS.out.merged
    MITO_EVAL(predictions, labels, folds)
    metrics = MITO_EVAL.out.metrics

    emit:
    features // [recipe's meta, files]
    predictions
    metrics
}
