"""A conversation with a model, recorded step by step. It knows nothing of tasks."""
