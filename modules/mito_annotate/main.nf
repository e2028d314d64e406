process MITO_ANNOTATE {
    tag "${meta.id}"
    label 'process_whole'

    input:
    tuple val(meta), path(source, stageAs: 'input/*'), val(extension), path(predictions, stageAs: 'predictions.tsv')
    val enrichment

    output:
    tuple val(meta), path("*.annotated.${extension}"), emit: annotated
    tuple val(meta), path('*.enrichment.tsv'), emit: enrichment, optional: true
    tuple val("${task.process}"), val('submito-tools'), eval("mito-annotate --version | cut -d ' ' -f 2"), topic: versions, emit: versions_submito

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    """
    mito-annotate ${source} \\
        --predictions predictions.tsv \\
        ${enrichment ? "--enrichment ${prefix}.enrichment.tsv" : ''} \\
        ${args} \\
        -o ${prefix}.annotated.${extension}
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.annotated.${extension} ${enrichment ? "${prefix}.enrichment.tsv" : ''}
    """
}
