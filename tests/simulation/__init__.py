"""A whole installation in a hostile world, with no network. docs/testing.md says how to run it and what it holds.

The app, its rules, its database and its model client are the real ones. All that they talk to is in memory.
"""
