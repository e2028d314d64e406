extends: deepmito
name: deepmito-seq+prop
features: {encodings: [seq, prop]}
