process MITO_EVAL {
    tag "${meta.id}"
    label 'process_single'

    input:
    tuple val(meta), path(predictions, stageAs: 'input/*'), path(regions, stageAs: 'regions.tsv')
    path labels, stageAs: 'labels/labels*.tsv', arity: '1..*'
    path folds, stageAs: 'folds.tsv'
    tuple val(other_name), path(other, stageAs: 'other.tsv')

    output:
    tuple val(meta), path('*.metrics.tsv'), emit: metrics
    tuple val("${task.process}"), val('submito-tools'), eval("mito-eval --version | cut -d ' ' -f 2"), topic: versions, emit: versions_submito

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    """
    mito-eval ${predictions} \\
        --labels ${labels} \\
        ${folds ? '--folds folds.tsv' : ''} \\
        ${regions ? '--regions regions.tsv' : ''} \\
        ${other || other_name ? '--compare' : ''} ${other ?: other_name} \\
        ${args} \\
        -o ${prefix}.metrics.tsv
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.metrics.tsv
    """
}
