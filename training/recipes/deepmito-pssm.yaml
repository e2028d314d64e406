extends: deepmito
name: deepmito-pssm
features: {encodings: [pssm]}
