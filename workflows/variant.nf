// Scores changes to each sample's proteins, and draws a scan as a heat map.

include { MITO_REPORT as SCAN_REPORT } from '../modules/mito_report'
include { MITO_VARIANT } from '../modules/mito_variant'

workflow VARIANT {
    take:
    fastas // channel: [meta, fasta]
    variants // a table, or [] for a scan or starts
    model // [meta, name, file]
    weights
    is_scan

    main:
    MITO_VARIANT(fastas, variants, model.tail(), weights)
    if (is_scan) {
        SCAN_REPORT(MITO_VARIANT.out.effects.join(fastas).map { meta, scan, fasta -> [meta, [], fasta, [], [], scan, [], []] })
    }
}
