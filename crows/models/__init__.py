"""Chat models: any OpenAI-compatible endpoint, and the embedded model behind the same API."""
