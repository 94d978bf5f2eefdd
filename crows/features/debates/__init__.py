"""Debates on request, with order and rounds held by code."""
