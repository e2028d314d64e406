"""Training, the model file and prediction."""
