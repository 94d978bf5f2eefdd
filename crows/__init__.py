"""A flock of AI teammates that works a to-do list in Slack, Discord or a terminal."""
