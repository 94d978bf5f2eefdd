"""A list from hand-over to closing report."""
