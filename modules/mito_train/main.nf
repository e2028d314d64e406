process MITO_TRAIN {
    tag "${meta.id}"
    label 'process_train'
    label 'full'
    memory { (3.GB + 1.B * (10 * features.sum { part -> part.size() })) * task.attempt }

    input:
    tuple val(meta), path(features, stageAs: 'features/*', arity: '1..*'), path(folds, stageAs: 'folds.tsv'), val(fold_numbers)
    path labels, stageAs: 'labels/labels*.tsv', arity: '1..*'

    output:
    tuple val(meta), path('*.model.zip'), emit: model, optional: true
    tuple val(meta), path('*.oof.tsv'), emit: predictions, optional: true
    tuple val("${task.process}"), val('submito-tools'), eval("mito-train --version | cut -d ' ' -f 2"), topic: versions, emit: versions_submito
    tuple val("${task.process}"), val('mmseqs2'), eval("mmseqs version | head -n 1"), topic: versions, emit: versions_mmseqs

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    def goal = folds ? "--folds folds.tsv --fold ${fold_numbers.join(' ')} --oof ${prefix}.oof.tsv" : "-o ${prefix}.model.zip"
    """
    mito-train ${features} --labels ${labels} ${goal} ${args} --threads ${task.cpus}
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.${folds ? 'oof.tsv' : 'model.zip'}
    """
}
