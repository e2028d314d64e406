process MITO_INDEX {
    tag 'db'
    label 'process_search'
    label 'full'
    // The MMseqs2 index takes about ten bytes a residue; that of a huge database is used in parts.
    memory { (4.GB + [1.B * (12 * (parts ?: db).sum(0L) { part -> part.size() }), 30.GB].min()) * task.attempt }

    input:
    tuple val(name), path(db, stageAs: 'db/*', arity: '0..*'), val(parts)

    output:
    path 'index', emit: index
    tuple val("${task.process}"), val('submito-tools'), eval("mito-pssm --version | cut -d ' ' -f 2"), topic: versions, emit: versions_submito

    script:
    def args = task.ext.args ?: ''
    def memory = task.memory ? "--memory ${[1, task.memory.toMega() / 1024].max()}" : ''
    """
    mito-pssm --index-only --db ${name} --cache index ${memory} ${args} --threads ${task.cpus}
    """

    stub:
    """
    mkdir index
    """
}
