"""Changes to a repository. A build is an item, and its tasks are the items of a list of its own.

So claims, dependencies, cards, reviews, stop and waking are the ordinary ones, and this package only chooses each step.
"""
