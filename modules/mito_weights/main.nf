process MITO_WEIGHTS {
    tag "${name}"
    label 'process_single'

    input:
    val name

    output:
    path 'weights', emit: weights
    tuple val("${task.process}"), val('submito-tools'), eval("mito-predict --version | cut -d ' ' -f 2"), topic: versions, emit: versions_submito

    script:
    """
    mito-predict --fetch-weights weights
    """

    stub:
    """
    mkdir weights
    """
}
