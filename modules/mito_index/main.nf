process MITO_INDEX {
    tag 'db'
    label 'process_search'
    label 'full'
    // The MMseqs2 index takes about ten bytes a residue; that of a huge database is used in parts.
    memory { (4.GB + [1.B * (12 * db.sum { part -> part.size() }), 30.GB].min()) * task.attempt }

    input:
    tuple val(blast_name), path(db, stageAs: 'db/*', arity: '1..*')

    output:
    path 'index', emit: index
    tuple val("${task.process}"), val('submito-tools'), eval("mito-pssm --version | cut -d ' ' -f 2"), topic: versions, emit: versions_submito

    script:
    def args = task.ext.args ?: ''
    """
    mito-pssm --index-only --db db/${blast_name ?: '*'} --cache index ${args} --threads ${task.cpus}
    """

    stub:
    """
    mkdir index
    """
}
