"""What the flock costs, the daily cap, and stop."""
