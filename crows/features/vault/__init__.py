"""Payments in SOL. Each needs both the hard rules of the settings and an owner's yes, and nothing waives either."""
