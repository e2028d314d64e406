// Labelled proteins and their folds, made here unless they were given.

include { MITO_CLUSTER_CV } from '../modules/mito_cluster_cv'
include { MITO_DATASET } from '../modules/mito_dataset'

workflow DATASET {
    take:
    data // map from trainingData()
    save_hits

    main:
    tested = channel.value([[id: 'dataset'], data.fasta])
    labels = channel.value(data.labels)
    if (data.uniprot) {
        MITO_DATASET([[id: 'dataset'], data.uniprot], data.proteomes, data.sequences, data.exclude)
        tested = MITO_DATASET.out.fasta
        labels = MITO_DATASET.out.labels.map { _meta, table -> table }
    }
    folds = channel.value(data.folds)
    if (!data.folds) {
        MITO_CLUSTER_CV(tested, labels, data.extra, data.keep_folds, data.hits, save_hits)
        folds = MITO_CLUSTER_CV.out.folds.map { _meta, table -> table }
    }
    fastas = tested.mix(channel.fromList(data.extra ? [[[id: 'extra'], data.extra]] : []))

    emit:
    tested // [meta, fasta]
    fastas // those, and the extra proteins
    labels
    folds
}
