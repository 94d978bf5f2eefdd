"""A flock of AI teammates that works a to-do list in Slack, Discord or a terminal."""

import sys

from crows.migrations.modules import OldPaths

sys.meta_path.insert(0, OldPaths())
