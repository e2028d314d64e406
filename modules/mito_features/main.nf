process MITO_FEATURES {
    tag "${meta.id}"
    label 'process_chunk'

    input:
    tuple val(meta), path(fasta, stageAs: 'input/*'), path(profiles, stageAs: 'profiles.npz'), val(name), path(recipe, stageAs: 'recipe.yaml')
    path weights, stageAs: 'weights'

    output:
    tuple val(meta), path('*.features.npz'), emit: features
    tuple val("${task.process}"), val('submito-tools'), eval("mito-features --version | cut -d ' ' -f 2"), topic: versions, emit: versions_submito

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    """
    ${weights ? 'export SUBMITO_WEIGHTS=weights' : ''}
    mito-features ${fasta} \\
        --recipe ${recipe ?: name} \\
        ${profiles ? '--pssm profiles.npz' : ''} \\
        ${args} \\
        --threads ${task.cpus} \\
        -o ${prefix}.features.npz
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.features.npz
    """
}
