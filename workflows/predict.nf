// Predicts each chunk, then joins, reports and annotates with each sample.

include { JOIN_FASTA as MERGE_MATURE } from '../modules/join_fasta'
include { MITO_ANNOTATE } from '../modules/mito_annotate'
include { MITO_MERGE as MERGE_EXPLANATIONS ; MITO_MERGE as MERGE_PREDICTIONS ; MITO_MERGE as MERGE_REGIONS } from '../modules/mito_merge'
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
    wanted // list: the parameters that are on, of those that ask for an output
    to_annotate // list: [meta, file, extension]

    main:
    def region_formats = ('regions' in wanted ? ['tsv'] : []) + ('regions_gff3' in wanted ? ['gff3'] : [])
    MITO_PREDICT(
        chunks.map { meta, fasta, profiles, _model -> [meta, fasta, profiles] },
        model.tail(),
        weights,
        'explain' in wanted,
        !region_formats.isEmpty(),
        'mature' in wanted,
    )

    MERGE_PREDICTIONS(bySample(MITO_PREDICT.out.predictions).join(fastas).combine(['tsv'] + wanted.intersect(['gff3', 'json'])))
    MERGE_EXPLANATIONS(bySample(MITO_PREDICT.out.explanations).map { meta, files -> [meta, files, [], 'npz'] })
    MERGE_REGIONS(bySample(MITO_PREDICT.out.regions).flatMap { meta, files -> region_formats.collect { format -> [meta, files, [], format] } })
    MERGE_MATURE(bySample(MITO_PREDICT.out.mature))

    def tables = MERGE_PREDICTIONS.out.merged.filter { _meta, table -> table.extension == 'tsv' }
    def nothing = fastas.map { meta, _fasta -> [meta, []] }
    def explanations = 'explain' in wanted ? MERGE_EXPLANATIONS.out.merged : nothing
    def regions = 'regions' in wanted ? MERGE_REGIONS.out.merged.filter { _meta, table -> table.extension == 'tsv' } : nothing
    MITO_REPORT(tables.join(fastas).join(explanations).join(regions).map { files -> files + [[], [], []] })

    MITO_ANNOTATE(tables.flatMap { _meta, table -> to_annotate.collect { item -> item + [table] } }, 'enrichment' in wanted)
}
