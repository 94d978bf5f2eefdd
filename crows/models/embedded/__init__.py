"""The model that runs with no endpoint and no key: SmolLM3-3B on llama.cpp."""
