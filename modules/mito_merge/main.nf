process MITO_MERGE {
    tag "${meta.id}"
    label 'process_whole'

    input:
    tuple val(meta), path(parts, stageAs: 'parts/*', arity: '1..*'), path(fasta, stageAs: 'input/proteins.fasta'), val(format)

    output:
    tuple val(meta), path("*.${format}"), emit: merged
    tuple val("${task.process}"), val('submito-tools'), eval("mito-merge --version | cut -d ' ' -f 2"), topic: versions, emit: versions_submito

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    """
    mito-merge ${parts} \\
        ${fasta ? '--fasta input/proteins.fasta' : ''} \\
        ${format == 'npz' ? '' : "--format ${format}"} \\
        ${args} \\
        -o ${prefix}.${format}
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.${format}
    """
}
