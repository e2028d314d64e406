// Reports the cross-validated recipes side by side, in the order given, once all are in.

include { MITO_REPORT } from '../modules/mito_report'

workflow BENCHMARK {
    take:
    recipes // list: [meta, name, file]
    metrics // from CROSS_VALIDATE

    main:
    def names = recipes.collect { recipe -> recipe[0].id }
    def tables = metrics
        .map { meta, table -> [[id: 'benchmark'], [meta.id, table]] }
        .groupTuple(size: names.size(), sort: { entry -> names.indexOf(entry[0]) })
    MITO_REPORT(tables.map { meta, entries -> [meta, [], [], [], [], [], entries.collect { entry -> entry[1] }, names] })
}
