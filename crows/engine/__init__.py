"""The loop: steps, the outbox, the job runner and deadlines. It knows no feature."""
