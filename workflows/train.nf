// Trains on all proteins, beside the cross-validation, and reports the latter.

include { MITO_REPORT } from '../modules/mito_report'
include { MITO_TRAIN as TRAIN_MODEL } from '../modules/mito_train'

workflow TRAIN {
    take:
    labels
    weights
    features // from CROSS_VALIDATE, like the next two
    predictions
    metrics

    main:
    TRAIN_MODEL(features.map { meta, files, encodes -> [meta, files, encodes, [], []] }, labels, weights, false, false)
    MITO_REPORT(predictions.join(metrics).map { meta, table, regions, scores -> [meta, table, [], [], regions, [], scores, [meta.id]] })
}
