extends: deepmito
name: deepmito-seq
features: {encodings: [seq]}
