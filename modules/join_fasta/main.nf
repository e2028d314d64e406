process JOIN_FASTA {
    tag "${meta.id}"
    label 'process_single'

    input:
    tuple val(meta), path(parts, stageAs: 'parts/*', arity: '1..*')

    output:
    tuple val(meta), path('*.fasta'), emit: fasta

    script:
    def prefix = task.ext.prefix ?: meta.id
    """
    cat ${parts} > ${prefix}.fasta
    """
}
