"""DeepMito's graphs take features and give probabilities, just as an SVM's do."""

from submito_tools.methods.svm.scoring import Scorer

__all__ = ["Scorer"]
