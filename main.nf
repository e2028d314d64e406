#!/usr/bin/env nextflow

// Shared steps are called from here: the strict parser of Nextflow 25.04 cannot include a subworkflow twice.
include { checkParameters ; helpText ; isOn } from './subworkflows/parameters'
include { database ; optionalFile ; recipes ; samples ; shippedOrFile ; trainingData } from './subworkflows/inputs'
include { CROSS_VALIDATE } from './subworkflows/cross_validate'
include { DATASET } from './subworkflows/dataset'
include { PREPARE } from './subworkflows/prepare'
include { PREDICT } from './workflows/predict'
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

        if (params.workflow == 'predict') {
            def fastas = channel.fromList(samples(params.input))
            def model = shippedOrFile(params.model, '--model')
            def formats = ['tsv'] + ['gff3', 'json'].findAll { format -> isOn(params[format]) }
            PREPARE(fastas, [model], 'model', db, weights)
            PREDICT(fastas, model, PREPARE.out.chunks, PREPARE.out.weights, formats, isOn(params.explain))
        }
        else {
            def training = params.workflow == 'train'
            def chosen = training ? recipes([params.recipe], '--recipe') : recipes(params.recipes.toString().tokenize(','), '--recipes')
            DATASET(trainingData(params))
            PREPARE(DATASET.out.fastas, chosen, 'recipe', db, weights)
            CROSS_VALIDATE(
                chosen,
                PREPARE.out.chunks,
                PREPARE.out.weights,
                DATASET.out.tested,
                DATASET.out.labels,
                DATASET.out.folds,
                params.folds_per_task.toString().toInteger(),
            )
            if (training) {
                TRAIN(DATASET.out.labels, CROSS_VALIDATE.out.features, CROSS_VALIDATE.out.predictions, CROSS_VALIDATE.out.metrics)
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
