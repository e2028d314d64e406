# The default's membrane head alone, for TMbed's benchmark.
extends: default
name: membranes
model: {signal: null}
screen: null
