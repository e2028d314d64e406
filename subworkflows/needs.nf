// Asks what the recipes or the model need, and gets the weights once if any of them does.

include { MITO_NEEDS } from '../modules/mito_needs'
include { MITO_WEIGHTS } from '../modules/mito_weights'

workflow NEEDS {
    take:
    methods // list: [meta, name, file]
    kind // 'recipe' or 'model'
    given_weights // folder or []

    main:
    MITO_NEEDS(channel.fromList(methods), kind)
    needs = MITO_NEEDS.out.needs.map { meta, list -> [meta, list.readLines()] }
    MITO_WEIGHTS(needs.filter { _meta, list -> 'weights' in list && !given_weights }.first().map { _need -> 'esm2' })
    weights = MITO_WEIGHTS.out.weights.toList().map { fetched -> fetched ? fetched[0] : given_weights }

    emit:
    needs // [method's meta, words]
    weights
}
