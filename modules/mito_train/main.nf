process MITO_TRAIN {
    tag "${meta.id}"
    label 'process_train'
    label 'full'
    cpus { encodes ? 4 : 1 }
    // A recipe that encodes has only sequences in its features, and holds about 250 kB for each.
    memory { (3.GB + 1.B * ((encodes ? 1000 : 10) * features.sum { part -> part.size() })) * task.attempt }

    input:
    tuple val(meta), path(features, stageAs: 'features/*', arity: '1..*'), val(encodes), path(folds, stageAs: 'folds.tsv'), val(fold_numbers)
    path labels, stageAs: 'labels/labels*.tsv', arity: '1..*'
    path weights, stageAs: 'weights'
    val regions
    val organism

    output:
    tuple val(meta), path('*.model.zip'), emit: model, optional: true
    tuple val(meta), path('*.oof.tsv'), emit: predictions, optional: true
    tuple val(meta), path('*.regions.tsv'), emit: regions, optional: true
    tuple val(meta), path('*.organism.tsv'), emit: with_organism, optional: true
    tuple val("${task.process}"), val('submito-tools'), eval("mito-train --version | cut -d ' ' -f 2"), topic: versions, emit: versions_submito
    tuple val("${task.process}"), val('mmseqs2'), eval("mmseqs version | head -n 1"), topic: versions, emit: versions_mmseqs

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    def goal = folds ? "--folds folds.tsv --fold ${fold_numbers.join(' ')} --oof ${prefix}.oof.tsv" : "-o ${prefix}.model.zip"
    """
    ${weights ? 'export SUBMITO_WEIGHTS=weights' : ''}
    mito-train ${features} \\
        --labels ${labels} \\
        ${goal} \\
        ${regions ? "--oof-regions ${prefix}.regions.tsv" : ''} \\
        ${organism ? "--oof-organism ${prefix}.organism.tsv" : ''} \\
        ${args} \\
        --threads ${task.cpus}
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.${folds ? 'oof.tsv' : 'model.zip'} ${regions ? "${prefix}.regions.tsv" : ''} ${organism ? "${prefix}.organism.tsv" : ''}
    """
}
