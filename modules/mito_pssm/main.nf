process MITO_PSSM {
    tag "${meta.id}"
    label 'process_search'
    label 'full'
    // The MMseqs2 index takes about ten bytes a residue; that of a huge database is used in parts.
    memory { (4.GB + [1.B * (12 * (parts ?: db).sum(0L) { part -> part.size() }), 30.GB].min()) * task.attempt }

    input:
    tuple val(meta), path(fasta, stageAs: 'input/*')
    tuple val(name), path(db, stageAs: 'db/*', arity: '0..*'), val(parts)
    path index, stageAs: 'index'

    output:
    tuple val(meta), path('*.profiles.npz'), emit: profiles
    tuple val("${task.process}"), val('submito-tools'), eval("mito-pssm --version | cut -d ' ' -f 2"), topic: versions, emit: versions_submito
    tuple val("${task.process}"), val('blast'), eval("blastp -version | sed -n 's/^blastp: //p'"), topic: versions, emit: versions_blast
    tuple val("${task.process}"), val('mmseqs2'), eval("mmseqs version | head -n 1"), topic: versions, emit: versions_mmseqs

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    def memory = task.memory ? "--memory ${[1, task.memory.toMega() / 1024].max()}" : ''
    """
    # A cache of links, so that the search writes nothing into the shared index.
    cp -Rs "\$PWD/index/." cache
    mito-pssm ${fasta} \\
        --db ${name} \\
        --cache cache \\
        ${memory} ${args} \\
        --threads ${task.cpus} \\
        -o ${prefix}.profiles.npz
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.profiles.npz
    """
}
