process MITO_CLUSTER_CV {
    tag "${meta.id}"
    label 'process_medium'
    label 'full'

    input:
    tuple val(meta), path(fasta, stageAs: 'input/*')
    path labels, stageAs: 'labels/labels*.tsv', arity: '1..*'
    path extra, stageAs: 'extra.fasta'
    path kept_folds, stageAs: 'kept/folds.tsv'
    path hits, stageAs: 'saved/hits.tsv'
    val save_hits

    output:
    tuple val(meta), path('*.folds.tsv'), emit: folds
    tuple val(meta), path('*.hits.tsv'), emit: hits, optional: true
    tuple val("${task.process}"), val('submito-tools'), eval("mito-cluster-cv --version | cut -d ' ' -f 2"), topic: versions, emit: versions_submito
    tuple val("${task.process}"), val('blast'), eval("blastp -version | sed -n 's/^blastp: //p'"), topic: versions, emit: versions_blast

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    """
    mito-cluster-cv ${fasta} \\
        --labels ${labels} \\
        ${extra ? '--extra extra.fasta' : ''} \\
        ${kept_folds ? '--keep-folds kept/folds.tsv' : ''} \\
        ${hits ? '--hits saved/hits.tsv' : ''} \\
        ${save_hits ? "--save-hits ${prefix}.hits.tsv" : ''} \\
        ${args} \\
        --threads ${task.cpus} \\
        -o ${prefix}.folds.tsv
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    printf 'id\\tfold\\na\\t0\\nb\\t1\\n' > ${prefix}.folds.tsv
    ${save_hits ? "touch ${prefix}.hits.tsv" : ''}
    """
}
