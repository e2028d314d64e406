process MITO_VARIANT {
    tag "${meta.id}"
    label 'process_medium'

    input:
    tuple val(meta), path(fasta, stageAs: 'input/*')
    path variants, stageAs: 'variants/*'
    tuple val(name), path(model, stageAs: 'model.zip')
    path weights, stageAs: 'weights'

    output:
    tuple val(meta), path('*.effects.tsv'), emit: effects
    tuple val("${task.process}"), val('submito-tools'), eval("mito-variant --version | cut -d ' ' -f 2"), topic: versions, emit: versions_submito

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    """
    ${weights ? 'export SUBMITO_WEIGHTS=weights' : ''}
    mito-variant ${fasta} \\
        ${variants ? '--variants' : ''} ${variants} \\
        --model ${model ?: name} \\
        ${args} \\
        --threads ${task.cpus} \\
        -o ${prefix}.effects.tsv
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.effects.tsv
    """
}
