"""What Pica and Corvin can do for a person beyond talking."""
