# The screen plays no part in the choice of compartment.
extends: default
name: default-unscreened
screen: null
