// Predicts each chunk, then joins and reports each sample.

include { MITO_MERGE as MERGE_EXPLANATIONS ; MITO_MERGE as MERGE_PREDICTIONS } from '../modules/mito_merge'
include { MITO_PREDICT } from '../modules/mito_predict'
include { MITO_REPORT } from '../modules/mito_report'

// A sample goes on as soon as all its chunks are in, and never without them.
def bySample(parts) {
    return parts
        .map { meta, part -> [groupKey(meta.sample, meta.chunks), part] }
        .groupTuple(sort: { part -> part.name })
        .map { key, files -> [key.getGroupTarget(), files] }
}

workflow PREDICT {
    take:
    fastas // channel: [meta, fasta]
    model // [meta, name, file]
    chunks // from PREPARE
    weights
    formats
    explain

    main:
    MITO_PREDICT(chunks.map { meta, fasta, profiles, _model -> [meta, fasta, profiles] }, model.tail(), weights, explain)

    MERGE_PREDICTIONS(bySample(MITO_PREDICT.out.predictions).join(fastas).combine(formats))
    MERGE_EXPLANATIONS(bySample(MITO_PREDICT.out.explanations).map { meta, files -> [meta, files, [], 'npz'] })

    def tables = MERGE_PREDICTIONS.out.merged.filter { _meta, table -> table.extension == 'tsv' }
    def explanations = explain ? MERGE_EXPLANATIONS.out.merged : fastas.map { meta, _fasta -> [meta, []] }
    MITO_REPORT(tables.join(fastas).join(explanations).map { files -> files + [[], []] })
}
