process MITO_PREDICT {
    tag "${meta.id}"
    label 'process_chunk'

    input:
    tuple val(meta), path(fasta, stageAs: 'input/*'), path(profiles, stageAs: 'profiles.npz')
    tuple val(name), path(model, stageAs: 'model.zip')
    path weights, stageAs: 'weights'
    val explain
    val regions
    val mature

    output:
    tuple val(meta), path('*.predictions.tsv'), emit: predictions
    tuple val(meta), path('*.explain.npz'), emit: explanations, optional: true
    tuple val(meta), path('*.regions.tsv'), emit: regions, optional: true
    tuple val(meta), path('*.mature.fasta'), emit: mature, optional: true
    tuple val("${task.process}"), val('submito-tools'), eval("mito-predict --version | cut -d ' ' -f 2"), topic: versions, emit: versions_submito

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    """
    ${weights ? 'export SUBMITO_WEIGHTS=weights' : ''}
    mito-predict ${fasta} \\
        --model ${model ?: name} \\
        ${profiles ? '--pssm profiles.npz' : ''} \\
        ${explain ? "--explain ${prefix}.explain.npz" : ''} \\
        ${regions ? "--regions ${prefix}.regions.tsv" : ''} \\
        ${mature ? "--mature ${prefix}.mature.fasta" : ''} \\
        ${args} \\
        --threads ${task.cpus} \\
        -o ${prefix}.predictions.tsv
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.predictions.tsv \\
        ${explain ? "${prefix}.explain.npz" : ''} \\
        ${regions ? "${prefix}.regions.tsv" : ''} \\
        ${mature ? "${prefix}.mature.fasta" : ''}
    """
}
