#!/usr/bin/env nextflow

// Shared steps are called from here: the strict parser of Nextflow 25.04 cannot include a subworkflow twice.
include { checkParameters ; helpText ; isOn } from './subworkflows/parameters'
include { database ; filesToAnnotate ; optionalFile ; recipes ; samples ; shippedOrFile ; trainingData } from './subworkflows/inputs'
include { CROSS_VALIDATE } from './subworkflows/cross_validate'
include { DATASET } from './subworkflows/dataset'
include { NEEDS } from './subworkflows/needs'
include { PREPARE } from './subworkflows/prepare'
include { PREDICT } from './workflows/predict'
include { VARIANT } from './workflows/variant'
include { TRAIN } from './workflows/train'
include { BENCHMARK } from './workflows/benchmark'

workflow {
    if (isOn(params.help)) {
        println(helpText(params))
    }
    else {
        checkParameters(params)
        def db = database(params.db)
        def weights = optionalFile(params.weights, '--weights')

        if (params.workflow in ['predict', 'variant']) {
            def inputs = samples(params.input)
            def fastas = channel.fromList(inputs)
            def model = shippedOrFile(params.model, '--model')
            NEEDS([model], 'model', weights)
            if (params.workflow == 'variant') {
                VARIANT(fastas, optionalFile(params.variants, '--variants'), model, NEEDS.out.weights, isOn(params.scan))
            }
            else {
                PREPARE(fastas, NEEDS.out.needs, 'model', db)
                PREDICT(
                    fastas,
                    model,
                    PREPARE.out.chunks,
                    NEEDS.out.weights,
                    ['gff3', 'json', 'explain', 'regions', 'regions_gff3', 'mature', 'enrichment'].findAll { name -> isOn(params[name]) },
                    filesToAnnotate(params.annotate, inputs),
                )
            }
        }
        else {
            def training = params.workflow == 'train'
            def chosen = training ? recipes([params.recipe], '--recipe') : recipes(params.recipes.toString().tokenize(','), '--recipes')
            DATASET(trainingData(params), isOn(params.save_hits))
            NEEDS(chosen, 'recipe', weights)
            PREPARE(DATASET.out.fastas, NEEDS.out.needs, 'recipe', db)
            CROSS_VALIDATE(
                chosen,
                PREPARE.out.chunks,
                NEEDS.out.needs,
                NEEDS.out.weights,
                DATASET.out.tested,
                DATASET.out.labels,
                DATASET.out.folds,
                params.folds_per_task == null ? 0 : params.folds_per_task.toString().toInteger(),
                isOn(params.regions),
                isOn(params.oof_organism),
                params.compare ? shippedOrFile(params.compare, '--compare').tail() : ['', []],
            )
            if (training) {
                TRAIN(DATASET.out.labels, NEEDS.out.weights, CROSS_VALIDATE.out.features, CROSS_VALIDATE.out.predictions, CROSS_VALIDATE.out.metrics)
            }
            else {
                BENCHMARK(chosen, CROSS_VALIDATE.out.metrics)
            }
        }

        channel.topic('versions')
            .map { _process, tool, version -> "${tool}: '${version}'".toString() }
            .mix(channel.of("nextflow: '${nextflow.version}'".toString(), "pipeline: '${workflow.manifest.version}'".toString()))
            .unique()
            .collectFile(name: 'versions.yml', storeDir: "${params.outdir}/pipeline_info", newLine: true, sort: true)
    }
}
