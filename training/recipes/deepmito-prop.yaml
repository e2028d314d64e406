extends: deepmito
name: deepmito-prop
features: {encodings: [prop]}
