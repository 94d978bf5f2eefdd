"""Changes to a repository. A build is an item, and its tasks are the items of a list of its own.

So claims, dependencies, cards, reviews, stop and waking are the ordinary ones, and this package only chooses each step.
Start at `steps`. The rules are in `planning`, `building`, `joining` and `shipping`, in that order, and the jobs that
they queue in `turns`, `git_jobs` and `agent`.
"""
