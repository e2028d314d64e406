process MITO_SPLIT {
    tag "${meta.id}"
    label 'process_single'

    input:
    tuple val(meta), path(fasta, stageAs: 'input/*')

    output:
    tuple val(meta), path('chunks/*.fasta', arity: '1..*'), emit: chunks
    tuple val("${task.process}"), val('submito-tools'), eval("mito-split --version | cut -d ' ' -f 2"), topic: versions, emit: versions_submito

    script:
    def args = task.ext.args ?: '--chunks 1'
    """
    mito-split ${fasta} ${args} --outdir chunks
    """

    stub:
    """
    mkdir chunks
    touch chunks/chunk_00001.fasta chunks/chunk_00002.fasta
    """
}
