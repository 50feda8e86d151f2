"""Having a model draft a task from a sentence."""
