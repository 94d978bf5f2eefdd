"""Checks: what a task demands of its result, drawn before there is a draft, and run by code."""
