"""Real git repositories."""

import subprocess


def git(repo, *arguments):
    return subprocess.run(["git", "-C", repo, *arguments], check=True, capture_output=True, text=True).stdout


def make_repo(path):
    path.mkdir()
    git(path, "init", "-q", "-b", "main")
    git(path, "config", "user.name", "A Tester")
    git(path, "config", "user.email", "tester@example.com")
    git(path, "commit", "-q", "--allow-empty", "-m", "Lay the first twig")
    return path
