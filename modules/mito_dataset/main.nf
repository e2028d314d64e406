process MITO_DATASET {
    tag "${meta.id}"
    label 'process_medium'
    label 'full'

    input:
    tuple val(meta), path(uniprot, stageAs: 'input/download*', arity: '1..*')
    path proteomes, stageAs: 'proteomes/proteins*'
    path sequences, stageAs: 'sequences/proteins*'
    path exclude, stageAs: 'exclude/proteins*'

    output:
    tuple val(meta), path('*.fasta'), emit: fasta
    tuple val(meta), path('*.labels.tsv'), emit: labels
    tuple val("${task.process}"), val('submito-tools'), eval("mito-dataset --version | cut -d ' ' -f 2"), topic: versions, emit: versions_submito
    tuple val("${task.process}"), val('mmseqs2'), eval("mmseqs version | head -n 1"), topic: versions, emit: versions_mmseqs

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    """
    mito-dataset ${uniprot} \\
        ${proteomes ? '--proteomes' : ''} ${proteomes} \\
        ${sequences ? '--sequences' : ''} ${sequences} \\
        ${exclude ? '--exclude' : ''} ${exclude} \\
        ${args} \\
        --threads ${task.cpus} \\
        --fasta ${prefix}.fasta \\
        --labels ${prefix}.labels.tsv
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.fasta ${prefix}.labels.tsv
    """
}
