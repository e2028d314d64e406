process MITO_DATABASE {
    tag 'db'
    label 'process_single'
    label 'full'
    // An alias or $BLASTDB can lead to other files than last time.
    cache false

    input:
    tuple val(name), path(db, stageAs: 'db/*')

    output:
    path 'files.txt', emit: files
    tuple val("${task.process}"), val('submito-tools'), eval("mito-pssm --version | cut -d ' ' -f 2"), topic: versions, emit: versions_submito

    script:
    """
    mito-pssm --list-files --db ${name} > files.txt
    """

    stub:
    """
    touch files.txt
    """
}
