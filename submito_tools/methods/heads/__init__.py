"""The default model: small heads on a frozen language model, and a reference of relatives."""
