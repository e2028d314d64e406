"""Support-vector machines on one vector for each protein: the recipes svm and pspcp."""
