# The default's signal head alone, for TargetP's benchmark.
extends: default
name: signals
model: {membrane: null}
screen: null
