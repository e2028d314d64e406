"""The model file: its card, its archive, vetting, and the migration of older versions."""
