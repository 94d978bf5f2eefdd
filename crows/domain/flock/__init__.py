"""The crows: their harness files, the roster in force, and their avatars."""
