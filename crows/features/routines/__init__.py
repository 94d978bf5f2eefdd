"""Lists that come round again."""
